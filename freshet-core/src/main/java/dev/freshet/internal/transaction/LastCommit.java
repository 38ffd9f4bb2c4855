package dev.freshet.internal.transaction;

import dev.freshet.internal.node.Node;
import dev.freshet.spi.Key;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * The moment just before a thread's latest commit of a write. A value that the thread then puts,
 * without saying how old it is, is taken for a row of that commit. Whoever commits the row next
 * writes its key later than this moment, whichever of the two gets to its put first.
 */
final class LastCommit {
  /** A commit older than this belongs to an earlier job of the thread. */
  private static final long LONGEST_JOB = Duration.ofSeconds(30).toNanos();

  private static final int MAX_PUTS = 1_000;

  private final View view;

  /** Keys that have had their put, whose own records must not count against the next. */
  private final Set<Long> put = new HashSet<>();

  LastCommit(View view) {
    this.view = view;
  }

  /** Ask after a sync, and before the put's own write. */
  boolean admitsPut(Node node, Key key, Key wideTag) {
    if (node.clock().now() - view.since() >= LONGEST_JOB || put.contains(key.hash())) {
      return true;
    }
    if (node.log().writtenSince(key, view.position())
        || node.log().writtenSince(wideTag, view.position())) {
      return false;
    }
    if (put.size() < MAX_PUTS) {
      put.add(key.hash());
    }
    return true;
  }
}
