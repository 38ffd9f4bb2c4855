package dev.freshet.redis;

import dev.freshet.redis.Request.Query;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/** One node's account of who owns each slot, corrected by the redirects that come after it. */
final class SlotMap {
  static final Query QUERY = Query.of("CLUSTER", "SLOTS");

  private static final int FIRST_NODE = 2;

  private final AtomicReferenceArray<HostAndPort> owners =
      new AtomicReferenceArray<>(Protocol.CLUSTER_HASHSLOTS);
  private final Set<HostAndPort> primaries = new LinkedHashSet<>();
  private final Set<HostAndPort> nodes = new LinkedHashSet<>();
  private final long clusterEpoch;

  private SlotMap(long clusterEpoch) {
    this.clusterEpoch = clusterEpoch;
  }

  static SlotMap parse(HostAndPort asked, Reply reply) {
    SlotMap map = new SlotMap(reply.server().clusterEpoch());
    for (Object element : reply.list()) {
      List<?> range = (List<?>) element;
      List<HostAndPort> shard =
          range.stream().skip(FIRST_NODE).map(node -> address(asked, (List<?>) node)).toList();
      map.nodes.addAll(shard);
      map.primaries.add(shard.get(0));
      for (int slot = integer(range.get(0)); slot <= integer(range.get(1)); slot++) {
        map.owners.setPlain(slot, shard.get(0));
      }
    }
    return map;
  }

  /** A node that gives no host means the one by which it was reached. */
  static HostAndPort address(HostAndPort asked, String host, int port) {
    return new HostAndPort(host.isEmpty() ? asked.getHost() : host, port);
  }

  @Nullable HostAndPort owner(int slot) {
    return owners.get(slot);
  }

  void moved(int slot, HostAndPort owner) {
    owners.set(slot, owner);
  }

  Set<HostAndPort> primaries() {
    return primaries;
  }

  /** The primaries and their replicas. */
  Set<HostAndPort> nodes() {
    return nodes;
  }

  long clusterEpoch() {
    return clusterEpoch;
  }

  private static HostAndPort address(HostAndPort asked, List<?> node) {
    return address(asked, Layout.text(node.get(0)), integer(node.get(1)));
  }

  private static int integer(Object number) {
    return ((Long) number).intValue();
  }
}
