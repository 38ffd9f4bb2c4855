package dev.freshet.testkit.simulator;

import dev.freshet.spi.Key;
import dev.freshet.testkit.schedule.Route;
import dev.freshet.testkit.schedule.SharedStore;
import dev.freshet.testkit.simulator.History.Loss;
import org.jspecify.annotations.Nullable;

/** One primary, with the older states that a restart or a failover would bring back. */
final class Shard {
  private final World world;
  private final String name;
  private final boolean hasReplica;

  private SharedStore data;
  private @Nullable SharedStore saved;
  private @Nullable SharedStore replica;
  private int epoch;

  Shard(World world, SharedStore data, String name, boolean hasReplica) {
    this.world = world;
    this.data = data;
    this.name = name;
    this.hasReplica = hasReplica;
  }

  SharedStore data() {
    return data;
  }

  int epoch() {
    return epoch;
  }

  void save() {
    saved = data.snapshot();
  }

  <T> T run(Route.Step<T> step) {
    if (hasReplica && (step.name().equals("open") || step.name().equals("mark"))) {
      replica = data.snapshot();
    }
    return step.action().apply(data.contents());
  }

  void evict(Key key) {
    world.history.losses.add(new Loss(key, world.history.now()));
    data.evict(key);
  }

  /** This and the next two return the shard's name, for the timeline. */
  String flush() {
    data.keys().forEach(this::evict);
    data.evictLog();
    return name;
  }

  String restart() {
    return continueFrom(saved);
  }

  String failOver() {
    return continueFrom(replica);
  }

  /** Fails over, and returns the old primary, which has not heard of it. */
  Shard split() {
    var old = new Shard(world, data.snapshot(), name, false);
    old.epoch = epoch;
    failOver();
    return old;
  }

  private String continueFrom(@Nullable SharedStore older) {
    flush();
    if (older != null) {
      data = older.snapshot();
    }
    epoch++;
    // What the store's contract asks for: state of another epoch counts as absent.
    data.flush();
    return name;
  }
}
