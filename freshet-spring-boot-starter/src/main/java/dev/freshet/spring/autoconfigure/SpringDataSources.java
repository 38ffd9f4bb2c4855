package dev.freshet.spring.autoconfigure;

import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/**
 * Spring's data sources that stand in front of others. Each database needs a wrapper of its own.
 */
final class SpringDataSources {
  private SpringDataSources() {}

  /** Wraps what lies behind the source, and returns whether it is one of these. */
  static boolean wrapTargets(DataSource source, UnaryOperator<DataSource> wrap) {
    if (source instanceof DelegatingDataSource delegating
        && delegating.getTargetDataSource() != null) {
      delegating.setTargetDataSource(wrap.apply(delegating.getTargetDataSource()));
      return true;
    } else if (source instanceof AbstractRoutingDataSource routing) {
      var fields = new DirectFieldAccessor(routing);
      if (fields.getPropertyValue("resolvedDataSources") == null) {
        return true; // It is no bean, and has not been initialised.
      }
      // Resolving the keys a second time would be wrong for a subclass that transforms them.
      Map<Object, DataSource> wrapped = new HashMap<>();
      routing
          .getResolvedDataSources()
          .forEach((key, target) -> wrapped.put(key, wrap.apply(target)));
      fields.setPropertyValue("resolvedDataSources", wrapped);
      DataSource fallback = routing.getResolvedDefaultDataSource();
      fields.setPropertyValue(
          "resolvedDefaultDataSource", fallback == null ? null : wrap.apply(fallback));
      return true;
    }
    return false;
  }
}
