package dev.freshet.jdbc.internal.watch;

import dev.freshet.jdbc.internal.sql.Ending;
import dev.freshet.jdbc.internal.sql.Script;
import java.lang.reflect.Method;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** Stands in for a plain, prepared or callable statement. */
final class WatchedStatement extends StandIn<Statement> {
  private final WatchedConnection connection;
  private final Script prepared;
  private @Nullable Script batch;
  private @Nullable WatchedResultSet lastResults;

  /** {@code prepared} is what the statement runs when it is given no text. */
  WatchedStatement(Statement target, WatchedConnection connection, Script prepared) {
    super(target);
    this.connection = connection;
    this.prepared = prepared;
  }

  @Override
  @Nullable Object handle(Object proxy, Method method, Object[] args) throws SQLException {
    Object result =
        switch (method.getName()) {
          case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate" ->
              connection.execute(scriptOf(args), new Execution(method, args));
          case "executeBatch", "executeLargeBatch" -> executeBatch(method, args);
          case "addBatch" -> addBatch(method, args);
          case "clearBatch" -> {
            batch = null;
            yield forward(method, args);
          }
          case "getConnection" -> {
            forward(method, args); // Throws if the statement is closed.
            yield connection.proxy();
          }
          default -> forward(method, args);
        };
    return result instanceof ResultSet results ? watch(results, (Statement) proxy) : result;
  }

  @Override
  void unwrapped() throws SQLException {
    connection.unwrapped();
  }

  private Script scriptOf(Object[] args) {
    return args.length == 0 ? prepared : connection.classify((String) args[0]);
  }

  private @Nullable Object addBatch(Method method, Object[] args) throws SQLException {
    forward(method, args);
    if (batch == null) {
      batch = new Script();
    }
    batch.addAll(scriptOf(args));
    return null;
  }

  private @Nullable Object executeBatch(Method method, Object[] args) throws SQLException {
    Script script = batch == null ? new Script() : batch;
    return connection.execute(
        script,
        () -> {
          batch = null; // Only now: a write that is refused leaves the driver's batch as it was.
          return forward(method, args);
        });
  }

  // Frameworks keep result sets in maps, so asking twice must give the same object.
  private ResultSet watch(ResultSet results, Statement proxy) {
    if (lastResults == null || lastResults.target != results) {
      lastResults = new WatchedResultSet(results, proxy, connection);
    }
    return lastResults;
  }

  private final class Execution implements Call {
    private final Method method;
    private final Object[] args;

    Execution(Method method, Object[] args) {
      this.method = method;
      this.args = args;
    }

    @Override
    public @Nullable Object run() throws SQLException {
      return forward(method, args);
    }

    @Override
    public @Nullable Object runToEnd() throws SQLException {
      int fetchSize = target.getFetchSize();
      target.setFetchSize(0);
      try (Ending restore = () -> target.setFetchSize(fetchSize)) {
        return run();
      }
    }

    @Override
    public boolean mayStream() throws SQLException {
      return !method.getName().endsWith("Update") && target.getFetchSize() != 0;
    }
  }
}
