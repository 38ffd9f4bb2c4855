package dev.freshet.testkit.simulator;

import dev.freshet.spi.Key;
import dev.freshet.testkit.schedule.Scheduler;
import java.util.List;

/**
 * Changes rows behind Freshet's back. It counts as having returned once the follower has delivered
 * it, and the client waits for that.
 *
 * @param hiddenFor how long the commit is in the change log before queries see it
 */
record RawUpdate(List<Integer> rows, Update.Reach reach, long hiddenFor) implements Operation {
  @Override
  public void run(Member node) {
    World world = node.world;
    boolean reachable = reach != Update.Reach.TAG || world.scenario.hasTags();
    List<Key> keys = Update.keys(rows, reachable ? reach : Update.Reach.KEYS);
    Change change = world.history.beginChange(node, rows, false, keys);
    change.raw = true;
    world.follower.log(change);
    world.hazards.lastsFor(hiddenFor);
    // On a host of its own, since the client's death does not stop a commit that is logged.
    world
        .scheduler
        .newHost("database")
        .startAfter(hiddenFor, "database", () -> world.database.commit(change));
    world.scheduler.await(() -> change.returned, Scheduler.FOREVER);
  }
}
