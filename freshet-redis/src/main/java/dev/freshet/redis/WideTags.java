package dev.freshet.redis;

import dev.freshet.spi.Key;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.util.JedisClusterCRC16;

/**
 * Where a Cluster keeps the copies of a wide tag: one in each range of 64 slots. An entry depends
 * on the copy in its own range, which shares its shard unless a boundary cuts the range. All of
 * this is part of the stored format.
 */
final class WideTags {
  private static final int SLOTS_PER_COPY = 64;

  /** For each range, the smallest number that hashes into it. */
  private static final List<String> PLACEMENTS = findPlacements();

  private WideTags() {}

  static Key copyFor(Key wideTag, int slot) {
    return wideTag.placed(PLACEMENTS.get(slot / SLOTS_PER_COPY));
  }

  /** The keys, and every copy of the wide tags among them. */
  static List<Key> withCopies(List<Key> keys) {
    List<Key> all = new ArrayList<>(keys);
    for (Key key : keys) {
      if (key.isWide() && !key.text().endsWith("}")) {
        PLACEMENTS.forEach(placement -> all.add(key.placed(placement)));
      }
    }
    return all;
  }

  private static List<String> findPlacements() {
    String[] placements = new String[Protocol.CLUSTER_HASHSLOTS / SLOTS_PER_COPY];
    for (int number = 0, found = 0; found < placements.length; number++) {
      String placement = Integer.toString(number);
      int range = JedisClusterCRC16.getSlot(placement) / SLOTS_PER_COPY;
      if (placements[range] == null) {
        placements[range] = placement;
        found++;
      }
    }
    return List.of(placements);
  }
}
