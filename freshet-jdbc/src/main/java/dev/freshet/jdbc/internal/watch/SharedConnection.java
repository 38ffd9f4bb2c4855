package dev.freshet.jdbc.internal.watch;

import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Lets a loader read inside its caller's transaction, without ending or reconfiguring it. */
final class SharedConnection extends StandIn<Connection> {
  SharedConnection(Connection target) {
    super(target);
  }

  @Override
  @Nullable Object handle(Object proxy, Method method, Object[] args) throws SQLException {
    return switch (method.getName()) {
      case "close", "commit", "setAutoCommit", "setReadOnly", "setTransactionIsolation" -> null;
      case "rollback" -> args.length == 0 ? null : forward(method, args);
      default -> forward(method, args);
    };
  }
}
