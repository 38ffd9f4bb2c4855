package dev.freshet.testkit.simulator;

import dev.freshet.spi.Key;
import dev.freshet.testkit.schedule.Scheduler;
import dev.freshet.testkit.schedule.SharedStore;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The store's shards, and which of them holds what. */
final class Servers {
  /** Stands for the log, wherever a key is wanted. */
  static final Key LOG = new Key(Key.RESERVED + "log");

  private final World world;
  private final List<Shard> shards = new ArrayList<>();
  private final Set<Key> migrated = new HashSet<>();

  Servers(World world, Scheduler scheduler, Scenario scenario) {
    this.world = world;
    boolean sharded = scenario.has(Feature.SHARDED);
    for (String name : sharded ? List.of(" of shard 0", " of shard 1") : List.of("")) {
      shards.add(
          new Shard(
              world, new SharedStore(scheduler), name, scenario.faults().contains(Fault.FAILOVER)));
    }
  }

  /** Which of two slots a key is in. A copy of a wide tag is in the one that it names. */
  static int slotOf(Key key) {
    return key.text().endsWith("}")
        ? (key.text().endsWith("{0}") ? 0 : 1)
        : key.text().hashCode() & 1;
  }

  Shard shardOf(Key key) {
    return shards.size() == 1
        ? shards.get(0)
        : shards.get(slotOf(key) ^ (migrated.contains(key) ? 1 : 0));
  }

  Shard anyShard() {
    return world.choices.pick(shards);
  }

  void save() {
    shards.forEach(Shard::save);
  }

  String evictLog() {
    shardOf(LOG).data().evictLog();
    return "";
  }

  Optional<Key> evictAny() {
    List<Key> keys = keys();
    if (keys.isEmpty()) {
      return Optional.empty();
    }
    Key key = world.choices.pick(keys);
    shardOf(key).evict(key);
    return Optional.of(key);
  }

  /** The key arrives with another shard's epoch, and so counts as absent there. */
  Optional<Key> migrateAny() {
    if (shards.size() == 1) {
      return Optional.empty();
    }
    List<Key> keys = keys();
    keys.add(LOG);
    Key key = world.choices.pick(keys);
    if (key.equals(LOG)) {
      evictLog();
    } else {
      shardOf(key).evict(key);
    }
    if (!migrated.remove(key)) {
      migrated.add(key);
    }
    return Optional.of(key);
  }

  private List<Key> keys() {
    List<Key> keys = new ArrayList<>();
    shards.forEach(shard -> keys.addAll(shard.data().keys()));
    return keys;
  }
}
