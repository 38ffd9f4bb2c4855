package dev.freshet.internal.behind;

import dev.freshet.behind.QueueOptions;
import dev.freshet.error.FreshetException;
import dev.freshet.error.WriteRefusedException;
import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.write.Invalidator;
import dev.freshet.spi.Key;
import dev.freshet.spi.StoreException;
import dev.freshet.spi.WriteQueue;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One queue as a node reaches it: through the link, and only if it is safe to use. */
final class Line {
  private static final long RECHECK_PERIOD = Duration.ofMinutes(1).toNanos();

  final Node node;
  final Invalidator invalidator;
  final String name;
  final QueueOptions.Values options;

  /** What the database knows the queue by. */
  final String fenceName;

  private final WriteQueue queue;
  private volatile long checkedAt = Clock.LONG_AGO;
  private volatile long checkedEpoch;

  Line(Lines owner, String name, WriteQueue queue, QueueOptions.Values options) {
    this.node = owner.node;
    this.invalidator = owner.invalidator;
    this.name = name;
    this.fenceName = owner.namespace + ':' + name;
    this.queue = queue;
    this.options = options;
  }

  /** Runs a step that is harmless to repeat. */
  <T> T call(Function<WriteQueue, T> step) {
    return node.link().call(List.of(), store -> step.apply(queue));
  }

  void run(Consumer<WriteQueue> step) {
    call(
        target -> {
          step.accept(target);
          return target;
        });
  }

  /**
   * Looks entries up for a read.
   *
   * @return null if the queue is unreachable and the cache allows reads without it
   */
  WriteQueue.@Nullable Found find(List<Key> entries) {
    try {
      return call(target -> target.find(entries));
    } catch (StoreException e) {
      tolerate(e);
      return null;
    }
  }

  /** Fails a read that cannot know of every acknowledged write, unless the user allows such. */
  void tolerate(StoreException outage) {
    if (!options.staleReadsInOutage()) {
      throw new FreshetException(
          ("Cannot read '%s' while its queue is unreachable, because the database may lack"
                  + " acknowledged writes. Try again, or allow that with staleReadsInOutage().")
              .formatted(name),
          outage);
    }
  }

  /**
   * Makes sure that the server keeps what it is given. A failover may lead to another with other
   * settings, so an old answer does not count.
   *
   * @throws WriteRefusedException if it may not
   */
  void requireSafe() {
    long now = node.clock().now();
    if (now - checkedAt < RECHECK_PERIOD && checkedEpoch == node.store().epochChanges()) {
      return;
    }
    List<String> risks = options.acceptLoss() ? List.of() : call(WriteQueue::risks);
    if (!risks.isEmpty()) {
      throw new WriteRefusedException(
          "The queue of '%s' could lose acknowledged writes. %s Or say that it may, with acceptLoss()."
              .formatted(name, String.join(" ", risks)));
    }
    run(WriteQueue::register);
    checkedEpoch = node.store().epochChanges();
    checkedAt = now;
  }
}
