package dev.freshet.bench.contender;

import dev.freshet.bench.data.Row;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The types under which ids and rows are cached. By default they are their own. */
public record Shape(boolean compositeKeys, boolean mutableValues) {
  static final Shape PLAIN = new Shape(false, false);

  /** A key of three parts, made anew for each call as an application's would be. */
  public record Key(String tenant, long id, String locale) {}

  /** A row that its reader could change. */
  public static final class Bean {
    public Row row;

    @SuppressWarnings("NullAway.Init") // For the decoders, which then set the field.
    public Bean() {}

    Bean(Row row) {
      this.row = row;
    }
  }

  Class<?> keyType() {
    return compositeKeys ? Key.class : Long.class;
  }

  Class<?> valueType() {
    return mutableValues ? Bean.class : Row.class;
  }

  Object key(Long id) {
    return compositeKeys ? new Key("acme", id, "en-GB") : id;
  }

  Set<?> keys(Set<Long> ids) {
    if (!compositeKeys) {
      return ids;
    }
    Set<Object> keys = new HashSet<>();
    ids.forEach(id -> keys.add(key(id)));
    return keys;
  }

  Object value(Row row) {
    return mutableValues ? new Bean(row) : row;
  }

  static long id(Object key) {
    return key instanceof Long id ? id : ((Key) key).id();
  }

  static Row row(Object value) {
    return value instanceof Row row ? row : ((Bean) value).row;
  }

  static List<Row> rows(Collection<?> values) {
    List<Row> rows = new ArrayList<>(values.size());
    values.forEach(value -> rows.add(row(value)));
    return rows;
  }
}
