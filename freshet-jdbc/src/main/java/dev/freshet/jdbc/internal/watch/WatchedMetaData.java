package dev.freshet.jdbc.internal.watch;

import java.lang.reflect.Method;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Stands in for a connection's metadata, which would otherwise lead around the wrapper. */
final class WatchedMetaData extends StandIn<DatabaseMetaData> {
  private final WatchedConnection connection;

  WatchedMetaData(DatabaseMetaData target, WatchedConnection connection) {
    super(target);
    this.connection = connection;
  }

  @Override
  @Nullable Object handle(Object proxy, Method method, Object[] args) throws SQLException {
    if (method.getName().equals("getConnection")) {
      return connection.proxy();
    }
    if (method.getReturnType() != ResultSet.class) {
      return forward(method, args);
    }
    // These run queries, which begin a snapshot like any other.
    Object results = connection.query(() -> forward(method, args));
    return results == null ? null : new WatchedResultSet((ResultSet) results, null, connection);
  }
}
