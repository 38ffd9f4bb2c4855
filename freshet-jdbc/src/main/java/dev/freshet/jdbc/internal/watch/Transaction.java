package dev.freshet.jdbc.internal.watch;

import static dev.freshet.spi.Session.Outcome.COMMITTED;
import static dev.freshet.spi.Session.Outcome.ROLLED_BACK;
import static dev.freshet.spi.Session.Outcome.UNKNOWN;

import dev.freshet.jdbc.internal.outbox.CommitOutbox.Joining;
import dev.freshet.jdbc.internal.outbox.PooledOutbox;
import dev.freshet.jdbc.internal.sql.Dialect;
import dev.freshet.jdbc.internal.sql.Script;
import dev.freshet.jdbc.internal.sql.Step;
import dev.freshet.jdbc.internal.sql.Step.Kind;
import dev.freshet.jdbc.internal.sql.TransactionSql;
import dev.freshet.spi.Session;
import dev.freshet.spi.Session.Outcome;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows the transactions of one connection and reports them to its session.
 *
 * <p>Invalidating too much costs a miss, and too little a stale read. So invalidations are
 * forgotten only when their rollback is certain. Once a transaction is <em>in doubt</em>, because
 * part of it may have committed unseen, they take effect however it ends.
 */
final class Transaction {
  private final Connection connection;
  private final Dialect dialect;
  private final Session session;
  private final Commits commits;
  private final Savepoints savepoints;

  private Mode mode = Mode.AUTO_COMMIT;
  private boolean begun;
  private boolean wrote;
  private boolean inDoubt;
  private boolean dirtyReads;

  /** The application holds the driver's own object, and may commit through it at any time. */
  private boolean unwrapped;

  Transaction(
      Connection connection, Dialect dialect, Session session, @Nullable PooledOutbox outbox)
      throws SQLException {
    this.connection = connection;
    this.dialect = dialect;
    this.session = session;
    this.commits = new Commits(session, connection, dialect, outbox);
    this.savepoints = new Savepoints(session);
    enter(connection.getAutoCommit() ? Mode.AUTO_COMMIT : Mode.MANUAL);
  }

  boolean isOpen() {
    return mode.inTransaction();
  }

  /** Whether a commit or a rollback would change nothing for the application. */
  boolean isIdle() {
    return !unwrapped && (!isOpen() || (mode == Mode.MANUAL && !begun && !inDoubt));
  }

  void readsDirty(boolean dirtyReads) {
    this.dirtyReads = dirtyReads && dialect.hasDirtyReads();
  }

  void unwrapped() {
    unwrapped = true;
    if (isOpen()) {
      beforeWrite();
    }
  }

  /** Makes a call that runs the script, or that has the same effect. */
  @Nullable Object execute(Script script, Call call) throws SQLException {
    List<Step> steps = script.steps();
    if (steps.size() != 1) {
      return steps.isEmpty() ? call.run() : several(script, call);
    }
    Kind kind = steps.get(0).kind();
    return switch (kind) {
      case READ ->
          dirtyReads || inDoubt || (unwrapped && isOpen()) ? write(Kind.WRITE, call) : read(call);
      case WRITE, WRITES, OTHER -> write(kind, call);
      case BEGIN -> begin(call);
      case COMMIT, PREPARE -> isOpen() ? commit(kind, call) : call.run();
      case ROLLBACK -> isOpen() ? rollBack(call) : call.run();
      case AUTO_COMMIT_ON -> mode == Mode.MANUAL ? commit(kind, call) : endsOnSome(call);
      case AUTO_COMMIT_OFF -> {
        Object result = call.run();
        enter(Mode.MANUAL);
        yield result;
      }
      case SAVEPOINT, ROLLBACK_TO, RELEASE -> {
        Object result = read(call);
        savepoint(kind, steps.get(0).savepoint());
        yield result;
      }
      case DIRTY_READS -> endsOnSome(call);
    };
  }

  /** Notes what has just been done with a savepoint. */
  void savepoint(Kind kind, Object name) {
    if (kind == Kind.ROLLBACK_TO) {
      undoing();
    }
    if (isOpen() && !inDoubt && !unwrapped) {
      savepoints.apply(kind, name);
    }
  }

  /** Makes a call that changes no data itself, but on some databases commits. */
  @Nullable Object endsOnSome(Call call) throws SQLException {
    return wrote && dialect.commitsImplicitly() ? mayCommit(call) : call.run();
  }

  private @Nullable Object read(Call call) throws SQLException {
    beforeStatement();
    return runInside(call);
  }

  private @Nullable Object write(Kind kind, Call call) throws SQLException {
    beforeWrite();
    if (!isOpen()) {
      return autoCommit(kind, call);
    }
    return kind == Kind.OTHER && dialect.commitsImplicitly() ? mayCommit(call) : runInside(call);
  }

  private @Nullable Object runInside(Call call) throws SQLException {
    try {
      return call.run();
    } catch (SQLException e) {
      // A deadlock ends MySQL's transaction. After BEGIN, the next statements commit themselves.
      inDoubt |= mode == Mode.BEGUN && dialect.commitsImplicitly() && Commits.isForcedRollback(e);
      throw e;
    }
  }

  private @Nullable Object autoCommit(Kind kind, Call call) throws SQLException {
    try {
      return commits.around(kind, call);
    } catch (Commits.Refused refused) {
      session.rolledBack();
      throw refused;
    } finally {
      wrote = false;
    }
  }

  private @Nullable Object begin(Call call) throws SQLException {
    Mode before = mode;
    enter(mode.after(Kind.BEGIN));
    beforeStatement(); // WITH CONSISTENT SNAPSHOT takes it at once.
    try {
      return endsOnSome(call);
    } catch (SQLException | RuntimeException e) {
      enter(before);
      throw e;
    }
  }

  private @Nullable Object commit(Kind kind, Call call) throws SQLException {
    openOrRollBack();
    Object result;
    try {
      result = call.run();
    } catch (SQLException | RuntimeException | Error e) {
      undoing();
      if (Commits.isRejection(e)) {
        end(inDoubt || unwrapped ? COMMITTED : ROLLED_BACK, mode.after(Kind.ROLLBACK));
      } else {
        commits.finishElsewhere(UNKNOWN);
        inDoubt = true; // The transaction may even be open still.
      }
      throw e;
    }
    end(kind == Kind.PREPARE ? UNKNOWN : COMMITTED, mode.after(kind));
    return result;
  }

  private @Nullable Object rollBack(Call call) throws SQLException {
    undoing();
    Object result;
    try {
      inDoubt |= wrote && dialect.isMySqlFamily() && !TransactionSql.rollsBackFully(connection);
      result = call.run();
    } catch (SQLException | RuntimeException e) {
      inDoubt = true; // Whatever is tried next decides.
      throw e;
    }
    Outcome outcome = ROLLED_BACK;
    try {
      if (inDoubt || unwrapped) {
        outcome = COMMITTED;
        commits.open(Joining.AFTERWARDS);
      } else {
        session.rolledBack();
      }
    } finally {
      end(outcome, mode.after(Kind.ROLLBACK));
    }
    return result;
  }

  private void undoing() {
    if (wrote) {
      session.sawUncommitted();
    }
  }

  private @Nullable Object mayCommit(Call call) throws SQLException {
    openOrRollBack();
    return runInDoubt(call);
  }

  private @Nullable Object runInDoubt(Call call) throws SQLException {
    inDoubt = true;
    try {
      return commits.aroundPossible(call);
    } finally {
      beforeWrite(); // The session has heard of a commit, but the writes may still be pending.
    }
  }

  /** Runs a string or batch in which transactions begin or end. */
  private @Nullable Object several(Script script, Call call) throws SQLException {
    if (!isOpen() && !script.has(Kind.BEGIN) && !script.has(Kind.AUTO_COMMIT_OFF)) {
      return write(Kind.OTHER, call);
    }
    Mode after = mode.after(script);
    beforeWrite();
    openOrRollBack();
    enter(mode.after(Kind.BEGIN)); // If it fails halfway, a transaction may be left open.
    Object result = runInDoubt(call);
    Outcome outcome = script.has(Kind.PREPARE) ? UNKNOWN : COMMITTED;
    if (!after.inTransaction() || script.endsTransaction()) {
      end(outcome, after);
    } else if (script.chainsTransaction()) {
      commits.finishElsewhere(outcome);
      end(outcome, after);
      beforeStatement();
    } else {
      enter(after);
    }
    return result;
  }

  /** Readies the connection for closing. */
  void beforeClose() throws SQLException {
    if (mode == Mode.BEGUN) {
      // The pool does not know of this transaction, and would hand it to the next borrower.
      rollBack(Call.of(() -> TransactionSql.rollBack(connection)));
    } else if (wrote) {
      // Some pools and drivers commit on close, and rolling back would lose what they keep.
      openOrRollBack();
      session.rolledBack(); // The keys are that commit's now, and need no second one.
    }
  }

  /** Ends the session, once the connection is closed or aborted. */
  void closed() {
    undoing();
    try {
      if (isOpen()) {
        commits.open(Joining.AFTERWARDS);
      }
    } catch (Commits.Refused e) {
      session.rolledBack(); // Any write was opened, or refused, before the connection went.
    } finally {
      commits.finishElsewhere(wrote || inDoubt ? UNKNOWN : COMMITTED);
      session.close();
    }
  }

  private void openOrRollBack() throws SQLException {
    try {
      // A transaction that has not written may be read-only, and has nothing to be atomic with.
      commits.open(isOpen() && wrote ? Joining.TRANSACTION : Joining.AFTERWARDS);
    } catch (Commits.Refused refused) {
      try {
        rollBack(Call.of(() -> TransactionSql.rollBack(connection)));
      } catch (SQLException e) {
        refused.addSuppressed(e);
      }
      throw refused;
    }
  }

  private void beforeStatement() {
    session.beforeStatement();
    begun = isOpen();
  }

  private void beforeWrite() {
    beforeStatement();
    session.beforeWrite();
    wrote = true;
    if (dirtyReads) {
      session.sawUncommitted();
    }
  }

  private void end(Outcome outcome, Mode next) {
    commits.finish(outcome, !next.inTransaction());
    savepoints.clear();
    begun = false;
    wrote = false;
    inDoubt = false;
    enter(next);
  }

  private void enter(Mode next) {
    if (next.inTransaction() != mode.inTransaction()) {
      session.inTransaction(next.inTransaction());
    }
    mode = next;
  }
}
