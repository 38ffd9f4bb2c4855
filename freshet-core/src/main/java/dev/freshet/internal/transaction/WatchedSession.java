package dev.freshet.internal.transaction;

import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.Write;
import dev.freshet.spi.Outbox;
import dev.freshet.spi.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state of one connection's transaction. It stays attached to every thread that has used the
 * transaction, and any of them may ask about it, hence the lock.
 */
final class WatchedSession implements Session {
  private final Transactions transactions;
  private final Transactions.WatchedDatabase database;

  private final List<Caller> callers = new ArrayList<>(1);
  private final List<Targets> pending = new ArrayList<>();

  /** Set if it watches no connection, and only collects keys for this. */
  volatile @Nullable Standby standby;

  private boolean inTransaction;
  private @Nullable View view;
  private boolean wrote;

  /** The size of {@link #pending} at the last write, which places it among the savepoints. */
  private int lastWriteAt;

  /** The same at the first write. The invalidations up to there may be about an earlier commit. */
  private int firstWriteAt;

  /** The transaction before this one on the connection committed a write. */
  private boolean followsCommit;

  /** Another connection on the same thread committed a write during this transaction. */
  private boolean besideCommit;

  WatchedSession(Transactions transactions, Transactions.WatchedDatabase database) {
    this.transactions = transactions;
    this.database = database;
  }

  @Override
  public synchronized void inTransaction(boolean inTransaction) {
    this.inTransaction = inTransaction;
    if (inTransaction) {
      attach();
    } else {
      reset();
      detach();
      followsCommit = false;
    }
  }

  @Override
  public void beforeStatement() {
    View now = needsView() ? transactions.viewFromNow() : null;
    synchronized (this) {
      if (inTransaction) {
        attach();
        view = view == null ? now : view;
      }
    }
  }

  private synchronized boolean needsView() {
    return inTransaction && view == null;
  }

  @Override
  public synchronized void beforeWrite() {
    firstWriteAt = wrote ? firstWriteAt : pending.size();
    wrote = true;
    lastWriteAt = pending.size();
    WriteScope scope = transactions.caller().scope;
    if (scope != null) {
      scope.sawWrite = true;
    }
  }

  @Override
  public void sawUncommitted() {
    transactions.caller().uncommittedSeen++;
  }

  @Override
  public synchronized int savepoint() {
    pending.add(Targets.NONE);
    return pending.size();
  }

  @Override
  public synchronized void rolledBackTo(int savepoint) {
    // If no write was undone, the invalidations since the savepoint are about earlier ones.
    if (wrote && lastWriteAt >= savepoint && savepoint <= pending.size()) {
      pending.subList(savepoint, pending.size()).clear();
      lastWriteAt = savepoint - 1;
    }
  }

  @Override
  public Commit beforeCommit(@Nullable Outbox outbox) {
    Caller caller = transactions.caller();
    if (hasWrittenRows()) {
      caller.lastCommit = transactions.commitFromNow();
      if (caller.backstop != null) {
        caller.backstop.beforeCommit(database.outbox(), outbox);
      }
    }
    Targets targets = targetsOfCommit(caller);
    if (targets.isEmpty()) {
      return outcome -> {
        caller.committedWithoutKeys |= hasWrittenRows() && outcome != Outcome.ROLLED_BACK;
        ended(caller, outcome);
      };
    }
    Write write = caller.began(database.write(targets, outbox));
    if (hasWrittenRows()) {
      write.open();
      write.addRowsToTransaction();
    } else {
      // The keys are about a change made elsewhere, which a refusal would not undo.
      write.openIfPossible();
    }
    return outcome -> {
      ended(caller, outcome);
      write.finish(outcome);
    };
  }

  private synchronized Targets targetsOfCommit(Caller caller) {
    if (pending.isEmpty() && caller.scope == null) {
      return Targets.NONE;
    }
    List<Targets> parts = new ArrayList<>(pending);
    for (WriteScope scope = caller.scope; wrote && scope != null; scope = scope.outer) {
      parts.add(scope.riding);
    }
    return Targets.union(parts);
  }

  private void ended(Caller caller, Outcome outcome) {
    if (caller.scope != null && outcome == Outcome.UNKNOWN) {
      caller.scope.sawUnknownOutcome = true;
    }
    if (outcome != Outcome.COMMITTED) {
      caller.rollbacks++;
    }
    relieveStandby(caller);
    if (beginNext(outcome)) {
      caller.sessions.stream().filter(other -> other != this).forEach(WatchedSession::noteCommit);
      if (caller.backstop != null) {
        caller.backstop.afterCommit(outcome);
      }
    }
  }

  @Override
  public void rolledBack() {
    Caller caller = transactions.caller();
    caller.rollbacks++;
    Targets orphans = caller.committedWithoutKeys ? beforeAnyWrite() : Targets.NONE;
    if (hasWrittenRows()) {
      relieveStandby(caller);
    }
    beginNext(Outcome.ROLLED_BACK);
    if (!orphans.isEmpty()) {
      caller.committedWithoutKeys = false;
      database.write(orphans).finish(Outcome.COMMITTED);
    }
  }

  /** Keys that followed no write of this transaction, and so may be about an earlier commit. */
  private synchronized Targets beforeAnyWrite() {
    int count = wrote ? Math.min(firstWriteAt, pending.size()) : pending.size();
    // With no sequel: a write that was undone has nothing to warm.
    return Targets.union(pending.subList(0, count)).then(() -> {});
  }

  @Override
  public void close() {
    inTransaction(false);
  }

  /**
   * Makes the keys part of this transaction's commit.
   *
   * @return false if they may just as well be about a write that has committed elsewhere, and that
   *     a rollback here would not undo
   */
  synchronized boolean defer(Targets targets) {
    if (!inTransaction) {
      return false;
    }
    pending.add(targets);
    return !besideCommit && callers.size() == 1 && (wrote || !followsCommit);
  }

  /** An invalidation counts too: an ORM sends the change itself only at the commit. */
  synchronized boolean hasChanges() {
    return wrote || pending.stream().anyMatch(targets -> !targets.isEmpty());
  }

  private synchronized boolean hasWrittenRows() {
    return wrote;
  }

  synchronized List<Targets> pending() {
    return List.copyOf(pending);
  }

  synchronized void forget(List<Targets> parts) {
    // By identity, since the same keys may be invalidated again for another write.
    pending.removeAll(new HashSet<>(parts));
  }

  private void relieveStandby(Caller caller) {
    List<Targets> settled = pending();
    caller.standbys().forEach(other -> other.settledByConnection(settled));
  }

  synchronized @Nullable View view() {
    return view;
  }

  private synchronized void noteCommit() {
    besideCommit = true;
  }

  /** Returns whether the transaction that ended may have committed a write. */
  private synchronized boolean beginNext(Outcome outcome) {
    boolean committedWrite = wrote && outcome != Outcome.ROLLED_BACK;
    followsCommit = inTransaction && (followsCommit || committedWrite);
    reset();
    if (callers.size() > 1) {
      detach();
    }
    if (inTransaction) {
      attach();
    }
    return committedWrite;
  }

  private void reset() {
    pending.clear();
    view = null;
    wrote = false;
    besideCommit = false;
  }

  private void attach() {
    Caller caller = transactions.caller();
    if (!callers.contains(caller)) {
      callers.add(caller);
      caller.sessions.add(this);
      if (view != null) {
        // Begun on another thread: a load that is running here took its lease unaware of the view.
        caller.uncommittedSeen++;
      }
    }
  }

  private void detach() {
    callers.forEach(caller -> caller.sessions.remove(this));
    callers.clear();
  }
}
