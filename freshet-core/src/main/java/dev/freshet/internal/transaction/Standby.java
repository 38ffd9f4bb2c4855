package dev.freshet.internal.transaction;

import dev.freshet.internal.write.Invalidator;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.Write;
import dev.freshet.spi.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries a framework transaction's invalidations where no watched connection does: the transaction
 * has not taken its connection yet, or is not on a wrapped DataSource at all. It collects them as a
 * session would, and forgets those that a connection's commit or rollback settles.
 */
public final class Standby {
  private final WatchedSession session;
  private final Caller caller;
  private final Invalidator invalidator;
  private @Nullable Write opened;

  Standby(WatchedSession session, Caller caller, Invalidator invalidator) {
    this.session = session;
    this.caller = caller;
    this.invalidator = invalidator;
    session.standsBy = true;
    session.inTransaction(true);
  }

  /** Opens the keys that no connection is going to. Call it once at most. */
  public void beforeCommit() {
    List<Targets> unwatched = new ArrayList<>(session.pending());
    for (WatchedSession other : caller.sessions) {
      if (!other.standsBy) {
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

  public void finish(Session.Outcome outcome) {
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
