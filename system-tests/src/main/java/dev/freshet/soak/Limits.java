package dev.freshet.soak;

import dev.freshet.testkit.history.Event;
import dev.freshet.testkit.history.Excuses;
import dev.freshet.testkit.history.Write;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The one documented limit that the soak excuses: a writer that dies after its commit, and whose
 * mark the store lost. A mark matters only until the commit, so the loss must have come between the
 * start of that very write and the writer's death.
 */
final class Limits implements Excuses {
  static final String LOST_MARK = "a dead writer's mark was lost";

  /** Something that can make the store lose a mark. */
  interface Loss {
    void run() throws Exception;
  }

  private final Set<Long> unguardedVersions = new HashSet<>();

  // Only the last loss is kept. Forgetting one can fail a run, but never excuse a read.
  private long lastLossStart = Long.MAX_VALUE;
  private long lastLossEnd = Long.MAX_VALUE;

  void mayLoseMarks(Loss loss) throws Exception {
    synchronized (this) {
      lastLossStart = System.nanoTime();
      lastLossEnd = Long.MAX_VALUE;
    }
    loss.run();
    synchronized (this) {
      lastLossEnd = System.nanoTime();
    }
  }

  synchronized void writerDied(Event write, long diedAt) {
    if (lastLossStart <= diedAt && write.start() <= lastLossEnd) {
      unguardedVersions.add(write.version());
    }
  }

  @Override
  public synchronized Optional<String> find(Event read, Write missed) {
    return unguardedVersions.contains(missed.event().version())
        ? Optional.of(LOST_MARK)
        : Optional.empty();
  }
}
