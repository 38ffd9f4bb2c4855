package dev.freshet.jdbc.internal.watch;

import static java.util.Objects.requireNonNull;

import dev.freshet.jdbc.internal.outbox.ConnectionOutbox;
import dev.freshet.jdbc.internal.outbox.OutboxTable;
import dev.freshet.jdbc.internal.sql.Classifier;
import dev.freshet.jdbc.internal.sql.Ending;
import dev.freshet.jdbc.internal.sql.Script;
import dev.freshet.jdbc.internal.sql.Step.Kind;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.Deque;
import java.util.Locale;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Stands in for a connection, and turns calls on it into steps of its {@link Transaction}. */
final class WatchedConnection extends StandIn<Connection> {
  private static final String NO_CONNECTION = "08003";
  private static final Script READ = Script.of(Kind.READ);
  private static final Script OTHER = Script.of(Kind.OTHER);
  private static final Script COMMIT = Script.of(Kind.COMMIT);
  private static final Script ROLLBACK = Script.of(Kind.ROLLBACK);
  private static final Script AUTO_COMMIT_ON = Script.of(Kind.AUTO_COMMIT_ON);
  private static final Script AUTO_COMMIT_OFF = Script.of(Kind.AUTO_COMMIT_OFF);

  private final Watcher watcher;
  private final Classifier classifier;
  private final Transaction transaction;
  private final Connection proxy = proxy(Connection.class);

  /** Held during each step, because close and abort may come from another thread. */
  private final ReentrantLock busy = new ReentrantLock();

  private volatile boolean closed;
  private boolean ended;

  /** The connections of the thread that last used this one, until it is closed. */
  private @Nullable Deque<WatchedConnection> listedIn;

  WatchedConnection(
      Connection target, Watcher watcher, Classifier classifier, Transaction transaction) {
    super(target);
    this.watcher = watcher;
    this.classifier = classifier;
    this.transaction = transaction;
    relist();
  }

  Connection proxy() {
    return proxy;
  }

  boolean isInTransaction() {
    return transaction.isOpen();
  }

  /** Uses the outbox through this connection, or returns null if that would disturb its owner. */
  @Nullable Boolean lendIfIdle(OutboxTable table, CallersOutbox.Use use) throws SQLException {
    if (busy.isHeldByCurrentThread() || !busy.tryLock()) {
      return null;
    }
    try {
      return (!closed && transaction.isIdle())
          ? use.on(new ConnectionOutbox(table, target, !transaction.isOpen()))
          : null;
    } finally {
      busy.unlock();
      endIfClosed();
    }
  }

  Script classify(String sql) {
    return classifier.classify(sql);
  }

  @Nullable Object execute(Script script, Call call) throws SQLException {
    return step(
        () -> {
          if (script.has(Kind.DIRTY_READS)) {
            watcher.sawDirtyReadsInSql();
            transaction.readsDirty(true);
          }
          return transaction.execute(script, call);
        });
  }

  @Nullable Object query(Call call) throws SQLException {
    return execute(READ, call);
  }

  @Override
  void unwrapped() throws SQLException {
    step(Call.of(transaction::unwrapped));
  }

  @Override
  @Nullable Object handle(Object proxy, Method method, Object[] args) throws SQLException {
    Call call = () -> forward(method, args);
    return switch (method.getName()) {
      case "createStatement", "prepareStatement", "prepareCall" -> statement(method, args);
      case "commit" -> execute(COMMIT, call);
      case "rollback" ->
          args.length == 0 ? execute(ROLLBACK, call) : savepoint(Kind.ROLLBACK_TO, args, call);
      case "setSavepoint" -> savepoint(Kind.SAVEPOINT, args, call);
      case "releaseSavepoint" -> savepoint(Kind.RELEASE, args, call);
      case "setAutoCommit" -> execute((boolean) args[0] ? AUTO_COMMIT_ON : AUTO_COMMIT_OFF, call);
      case "setTransactionIsolation" -> step(() -> setIsolation((int) args[0], call));
      case "getMetaData" ->
          new WatchedMetaData(target.getMetaData(), this).proxy(DatabaseMetaData.class);
      case "close" -> close(call, true);
      case "abort" -> close(call, false);
      case "isClosed" -> closed || target.isClosed();
      default -> call.run();
    };
  }

  private Object statement(Method method, Object[] args) throws SQLException {
    Statement statement = (Statement) requireNonNull(forward(method, args));
    Script prepared = args.length > 0 && args[0] instanceof String sql ? classify(sql) : OTHER;
    return new WatchedStatement(statement, this, prepared).proxy(method.getReturnType());
  }

  private @Nullable Object savepoint(Kind kind, Object[] args, Call call) throws SQLException {
    return step(
        () -> {
          // Asked first, since a driver may not tell the name of a savepoint that it has released.
          Object name = args.length == 0 ? null : nameOf(args[0]);
          Object result = transaction.execute(READ, call);
          transaction.savepoint(kind, name != null ? name : requireNonNull(result));
          return result;
        });
  }

  private static Object nameOf(Object savepoint) {
    try {
      String name =
          savepoint instanceof Savepoint made ? made.getSavepointName() : (String) savepoint;
      return name == null ? savepoint : name.toLowerCase(Locale.ROOT);
    } catch (SQLException unnamed) {
      return savepoint;
    }
  }

  private @Nullable Object setIsolation(int level, Call call) throws SQLException {
    transaction.endsOnSome(call);
    transaction.readsDirty(level == Connection.TRANSACTION_READ_UNCOMMITTED);
    return null;
  }

  private @Nullable Object step(Call call) throws SQLException {
    busy.lock();
    try {
      if (closed) {
        throw new SQLNonTransientConnectionException("The connection is closed", NO_CONNECTION);
      }
      return call.run();
    } finally {
      relist();
      busy.unlock();
      endIfClosed();
    }
  }

  /** Never waits for a step, which may be hung. The thread in that step then ends the session. */
  private @Nullable Object close(Call call, boolean orderly) throws SQLException {
    try (Ending closing = () -> closeNow(call)) {
      if (orderly && !closed && busy.tryLock()) {
        try {
          transaction.beforeClose();
        } finally {
          busy.unlock();
        }
      }
    }
    return null;
  }

  private void closeNow(Call call) throws SQLException {
    try {
      call.run();
    } finally {
      closed = true;
      endIfClosed();
    }
  }

  private void endIfClosed() {
    if (closed && busy.tryLock()) {
      try {
        if (!ended) {
          ended = true;
          relist();
          transaction.closed();
        }
      } finally {
        busy.unlock();
      }
    }
  }

  private void relist() {
    Deque<WatchedConnection> list = closed ? null : watcher.callersConnections();
    if (list != null && list.peekFirst() == this) {
      return;
    }
    if (listedIn != null) {
      listedIn.remove(this);
    }
    if (list != null) {
      list.addFirst(this);
    }
    listedIn = list;
  }
}
