package dev.freshet.internal.transaction;

import dev.freshet.internal.write.Write;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The transactions and write actions that one thread is inside. */
public final class Caller {
  /** Concurrent, because a transaction may be ended by another thread than the one it began on. */
  final List<WatchedSession> sessions = new CopyOnWriteArrayList<>();

  @Nullable WriteScope scope;

  /** A view that is older than the thread's transactions, such as an ORM session's. */
  @Nullable View view;

  @Nullable Witness witness;

  @Nullable Backstop backstop;

  @Nullable LastCommit lastCommit;

  long uncommittedSeen;

  /** The thread has committed a write that carried no invalidation. */
  boolean committedWithoutKeys;

  /** How many of the thread's transactions have ended without a certain commit. */
  long rollbacks;

  Caller() {}

  /** Rises whenever the thread may have read uncommitted data, or another thread's snapshot. */
  public long uncommittedSeen() {
    return uncommittedSeen;
  }

  /** Whether the thread is in neither, so that its reads may be shared with other threads. */
  public boolean isPlain() {
    return scope == null && view == null && sessions.isEmpty();
  }

  /** Whether the thread may see data that nobody else should, and so must bypass the cache. */
  public boolean hasWritten() {
    if (scope != null) {
      return true;
    }
    for (WatchedSession session : sessions) {
      if (session.hasChanges()) {
        return true;
      }
    }
    return false;
  }

  /** The oldest snapshot that a loader on this thread might read from, if there is any. */
  public @Nullable View oldestView() {
    View oldest = this.view;
    for (WatchedSession session : sessions) {
      View view = session.view();
      if (view != null && oldest != null) {
        oldest =
            new View(
                Math.min(view.position(), oldest.position()),
                Math.min(view.since(), oldest.since()));
      } else if (view != null) {
        oldest = view;
      }
    }
    return oldest;
  }

  /** Returns the write, having shown it to the thread's witness. */
  Write began(Write write) {
    if (witness != null) {
      witness.note(write);
    }
    return write;
  }

  /** Whether the thread is in a transaction on a connection that is watched. */
  public boolean isWatched() {
    return sessions.stream().anyMatch(session -> session.standby == null);
  }

  /** Whether the thread is in a framework's transaction that will deliver what it is given. */
  boolean hasStandby() {
    return standbys().anyMatch(standby -> !standby.suspended);
  }

  Stream<Standby> standbys() {
    return sessions.stream().map(session -> session.standby).filter(Objects::nonNull);
  }
}
