package dev.freshet.jdbc.internal.sql;

import java.sql.SQLException;

/** Work for a {@code try} to do however it ends, without hiding the first failure. */
@FunctionalInterface
public interface Ending extends AutoCloseable {
  @Override
  void close() throws SQLException;
}
