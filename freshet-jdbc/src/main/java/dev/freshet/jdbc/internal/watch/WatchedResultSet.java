package dev.freshet.jdbc.internal.watch;

import dev.freshet.jdbc.internal.sql.Script;
import dev.freshet.jdbc.internal.sql.Step.Kind;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** A result set that reports its writes and leads back to the watched statement. */
final class WatchedResultSet extends ForwardingResultSet {
  private static final Script WRITE = Script.of(Kind.WRITE);

  private final @Nullable Statement statement;
  private final WatchedConnection connection;

  WatchedResultSet(ResultSet target, @Nullable Statement statement, WatchedConnection connection) {
    super(target);
    this.statement = statement;
    this.connection = connection;
  }

  @Override
  public void insertRow() throws SQLException {
    connection.execute(WRITE, Call.of(target::insertRow));
  }

  @Override
  public void updateRow() throws SQLException {
    connection.execute(WRITE, Call.of(target::updateRow));
  }

  @Override
  public void deleteRow() throws SQLException {
    connection.execute(WRITE, Call.of(target::deleteRow));
  }

  @Override
  public @Nullable Statement getStatement() {
    return statement;
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    return type.isInstance(this) ? type.cast(this) : target.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return type.isInstance(this) || target.isWrapperFor(type);
  }
}
