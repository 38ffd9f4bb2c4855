package dev.freshet.jdbc.internal.watch;

import dev.freshet.error.WriteRefusedException;
import dev.freshet.jdbc.internal.outbox.CommitOutbox;
import dev.freshet.jdbc.internal.outbox.CommitOutbox.Joining;
import dev.freshet.jdbc.internal.outbox.PooledOutbox;
import dev.freshet.jdbc.internal.sql.Dialect;
import dev.freshet.jdbc.internal.sql.Ending;
import dev.freshet.jdbc.internal.sql.Step.Kind;
import dev.freshet.jdbc.internal.sql.TransactionSql;
import dev.freshet.spi.Session;
import dev.freshet.spi.Session.Outcome;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The commits of one connection that have been opened and not yet finished. Usually there is one at
 * most. A statement that may or may not have committed leaves its own open, and so its keys marked,
 * until the transaction certainly ends.
 */
final class Commits {
  private static final String TRANSACTION_ROLLBACK = "40000";
  private static final String COMPLETION_UNKNOWN = "40003";

  private record Open(Session.Commit commit, @Nullable CommitOutbox outbox) {}

  private final Session session;
  private final Dialect dialect;
  private final Connection connection;
  private final @Nullable PooledOutbox pooled;
  private final List<Open> unfinished = new ArrayList<>(1);

  Commits(Session session, Connection connection, Dialect dialect, @Nullable PooledOutbox pooled) {
    this.session = session;
    this.connection = connection;
    this.dialect = dialect;
    this.pooled = pooled;
  }

  /**
   * Opens the keys of the commit that comes next.
   *
   * @return whether a transaction had to be begun for outbox rows, which the caller must end
   * @throws Refused if the caller must roll back instead
   */
  boolean open(Joining joining) throws Refused {
    CommitOutbox outbox = pooled == null ? null : new CommitOutbox(pooled, connection, joining);
    try {
      unfinished.add(new Open(session.beforeCommit(outbox), outbox));
      return outbox != null && outbox.beganTransaction();
    } catch (WriteRefusedException e) {
      Refused refused = new Refused(e);
      if (outbox != null && outbox.beganTransaction()) {
        TransactionSql.rollBackAfter(refused, connection);
      }
      throw refused;
    }
  }

  /** Runs a write that commits by itself, together with any outbox rows that it needs. */
  @Nullable Object around(Kind kind, Call call) throws SQLException {
    boolean streams = dialect.isMySqlFamily() && call.mayStream();
    // DDL and procedures may refuse to run in a transaction, or end it.
    boolean began = open(kind == Kind.OTHER ? Joining.AFTERWARDS : Joining.STATEMENT);
    Outcome outcome = Outcome.UNKNOWN;
    try {
      Object result = began ? runAndCommit(call) : call.run();
      boolean done = began || !streams || (kind == Kind.WRITE && Boolean.FALSE.equals(result));
      outcome = done ? Outcome.COMMITTED : Outcome.UNKNOWN;
      return result;
    } catch (SQLException e) {
      if (isRejection(e)) {
        // The statements before the rejected one have taken effect.
        outcome = kind == Kind.WRITE ? Outcome.ROLLED_BACK : Outcome.COMMITTED;
      }
      throw e;
    } finally {
      finish(outcome, true);
    }
  }

  /** Commits after a failure too: under auto-commit, a batch keeps what came before it. */
  private @Nullable Object runAndCommit(Call call) throws SQLException {
    try (Ending commit = () -> TransactionSql.commit(connection)) {
      return call.runToEnd(); // The commit would close a cursor.
    }
  }

  /**
   * Runs a statement that may or may not commit, after {@link #open}. That commit stays open in
   * case it did not. A second one is finished here, so that if it did, every node has noticed.
   */
  @Nullable Object aroundPossible(Call call) throws SQLException {
    Session.Commit interim;
    try {
      interim = session.beforeCommit(null);
    } catch (WriteRefusedException e) {
      interim = outcome -> session.rolledBack(); // Too late to refuse: the keys are marked.
    }
    try {
      return call.run();
    } finally {
      interim.finish(Outcome.COMMITTED);
    }
  }

  /** Finishes them all, on a connection that is between transactions. */
  void finish(Outcome outcome, boolean autoCommit) {
    finish(outcome, outbox -> outbox.continueOnConnection(autoCommit));
  }

  /** Finishes them all, without using the connection. */
  void finishElsewhere(Outcome outcome) {
    finish(outcome, CommitOutbox::continueOnPool);
  }

  private void finish(Outcome outcome, Consumer<CommitOutbox> moveOn) {
    for (Open open : unfinished) {
      CommitOutbox outbox = open.outbox();
      if (outbox != null) {
        moveOn.accept(outbox);
        if (outcome != Outcome.ROLLED_BACK) {
          outbox.addPostponed();
        }
      }
      open.commit().finish(outcome);
    }
    unfinished.clear();
  }

  /**
   * Whether the server said that it undid the work: a broken constraint, a forced rollback or a
   * statement that it rejected. A timeout, a lost connection or an error raised by the driver says
   * nothing about the commit.
   */
  static boolean isRejection(Throwable failure) {
    String state = failure instanceof SQLException e ? e.getSQLState() : null;
    return state != null
        && (state.startsWith("23") || state.startsWith("40") || state.startsWith("42"))
        && !state.equals(COMPLETION_UNKNOWN);
  }

  static boolean isForcedRollback(SQLException failure) {
    return String.valueOf(failure.getSQLState()).startsWith("40");
  }

  /** The protocol refused the write, which was therefore not committed. */
  static final class Refused extends SQLTransactionRollbackException {
    private Refused(WriteRefusedException cause) {
      super(cause.getMessage(), TRANSACTION_ROLLBACK, cause);
    }
  }
}
