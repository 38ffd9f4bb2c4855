package dev.freshet.internal.transaction;

import dev.freshet.internal.write.Invalidator;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.Write;
import dev.freshet.spi.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Carries a framework transaction's invalidations where no watched connection does: the transaction
 * has not taken its connection yet, or is not on a wrapped DataSource at all. It collects them as a
 * session would, and forgets those that the transaction's own connection settles.
 */
public final class Standby {
  private final WatchedSession session;
  private final Caller caller;
  private final Invalidator invalidator;
  private @Nullable Write opened;

  /** The keys that were pending when the transaction began to end. */
  private volatile Set<Targets> ending = Set.of();

  volatile boolean suspended;

  Standby(WatchedSession session, Caller caller, Invalidator invalidator) {
    this.session = session;
    this.caller = caller;
    this.invalidator = invalidator;
    session.standby = this;
    session.inTransaction(true);
  }

  /** Says whether the transaction is set aside, so that what the thread does is no part of it. */
  public void suspended(boolean suspended) {
    this.suspended = suspended;
  }

  /** Opens the keys that no connection is going to. Call it once at most. */
  public void beforeCommit() {
    List<Targets> unwatched = new ArrayList<>(session.pending());
    for (WatchedSession other : caller.sessions) {
      if (other.standby == null) {
        unwatched.removeAll(new HashSet<>(other.pending()));
      }
    }
    if (!unwatched.isEmpty()) {
      Write write = caller.began(invalidator.write(Targets.union(unwatched)));
      write.open();
      opened = write;
      session.forget(unwatched);
    }
  }

  /**
   * Call it last before the commit or rollback. Only a connection that ends after this is taken for
   * the transaction's own: one that ends earlier had a separate transaction, inside this one.
   */
  public void beforeCompletion() {
    ending = new HashSet<>(session.pending());
  }

  void settledByConnection(List<Targets> parts) {
    session.forget(parts.stream().filter(ending::contains).toList());
  }

  public void finish(Session.Outcome outcome) {
    if (outcome != Session.Outcome.COMMITTED) {
      caller.rollbacks++;
    }
    Targets rest = Targets.union(session.pending());
    session.close();
    if (opened != null) {
      opened.finish(outcome);
    }
    if (!rest.isEmpty()) {
      // Even after a rollback: they may be about a change that was no part of the transaction.
      invalidator.write(rest).finish(Session.Outcome.COMMITTED);
    }
  }
}
