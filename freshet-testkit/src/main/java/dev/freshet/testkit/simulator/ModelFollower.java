package dev.freshet.testkit.simulator;

import static dev.freshet.testkit.simulator.Times.millis;

import dev.freshet.spi.StoreException;
import dev.freshet.testkit.schedule.Scheduler;
import dev.freshet.testkit.simulator.History.Moment;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The database's change log, and the rules by which change data capture follows it: wait until a
 * commit is visible, deliver it through a real node, and only then move on. When that node dies,
 * another resumes from the same position.
 */
final class ModelFollower {
  private static final long RETRY_PAUSE = millis(50);

  private final World world;
  private final Deque<Change> undelivered = new ArrayDeque<>();
  private @Nullable Member active;

  ModelFollower(World world) {
    this.world = world;
  }

  void log(Change change) {
    undelivered.add(change);
    if (active == null) {
      elect();
    }
  }

  boolean hasCaughtUp() {
    return undelivered.isEmpty();
  }

  void leave(Member dying) {
    if (active == dying) {
      world.tally.count(Sight.FOLLOWER_REPLACED);
      elect();
    }
  }

  private void elect() {
    Member node = world.living().get(0);
    active = node;
    node.host.start(node + " follower", () -> follow(node));
  }

  private void follow(Member node) {
    while (!undelivered.isEmpty()) {
      Change change = undelivered.element();
      world.hazards.point();
      world.tally.add(Sight.EARLY_EVENT, isVisible(change) ? 0 : 1);
      world.scheduler.await(() -> isVisible(change), Scheduler.FOREVER);
      try {
        node.freshet.deliver(change.keys);
      } catch (StoreException e) {
        world.scheduler.sleep(RETRY_PAUSE);
        continue;
      }
      if (change.raw && !change.returned) {
        change.returned = true;
        world.history.endChange(change);
      }
      world.hazards.point();
      undelivered.remove();
    }
    active = null;
  }

  private static boolean isVisible(Change change) {
    return !change.committed.equals(Moment.NEVER);
  }
}
