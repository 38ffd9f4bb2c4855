package dev.freshet.jdbc.internal.watch;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A call to the driver that has yet to be made. */
@FunctionalInterface
interface Call {
  @Nullable Object run() throws SQLException;

  /** Whether the call may return its first rows while the server is still at work. */
  default boolean mayStream() throws SQLException {
    return false;
  }

  /** Makes the call, and fetches all its rows before returning. */
  default @Nullable Object runToEnd() throws SQLException {
    return run();
  }

  /** A call that returns nothing. */
  static Call of(Action action) {
    return () -> {
      action.run();
      return null;
    };
  }

  @FunctionalInterface
  interface Action {
    void run() throws SQLException;
  }
}
