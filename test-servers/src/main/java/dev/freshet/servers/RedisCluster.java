package dev.freshet.servers;

import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A Cluster of three shards, each a primary and a replica, tuned to fail over within about three
 * seconds. The other shards keep serving while one is down. Kill, pause or restart any node through
 * its {@link RedisServer}.
 */
public final class RedisCluster implements AutoCloseable {
  /** How many slots every Cluster has. */
  public static final int SLOTS = 16384;

  private static final int SHARDS = 3;
  private static final String TUNING =
      "--cluster-enabled yes --cluster-node-timeout 1500 --cluster-require-full-coverage no"
          + " --cluster-replica-validity-factor 0 --cluster-allow-replica-migration no"
          + " --repl-diskless-sync-delay 0 --repl-ping-replica-period 1";

  /** Nodes {@code i} and {@code i + SHARDS} make a shard. */
  private final List<RedisServer> nodes = new ArrayList<>();

  private RedisCluster() {}

  /** Starts a healthy Cluster. The arguments go to every node. */
  public static RedisCluster start(String... arguments) {
    RedisCluster cluster = new RedisCluster();
    try {
      cluster.form(arguments);
      return cluster;
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  /** Returns the plain URI of one node. */
  public String uri() {
    return nodes.get(0).uri();
  }

  public List<RedisServer> nodes() {
    return List.copyOf(nodes);
  }

  /** The slot of a Redis key. */
  public int slotOf(String key) {
    return Integer.parseInt(nodes.get(0).command("CLUSTER", "KEYSLOT", key));
  }

  /** The running node that claims a slot. No node may be paused. */
  public RedisServer primaryOf(int slot) {
    return nodes.stream()
        .filter(node -> claims(node, slot))
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("No running node claims slot " + slot));
  }

  /** The other node of the same shard. */
  public RedisServer partnerOf(RedisServer node) {
    return nodes.get((nodes.indexOf(node) + SHARDS) % nodes.size());
  }

  /** The primary of another shard than the one that has this slot. */
  public RedisServer primaryBeside(int slot) {
    RedisServer node = nodes.get((nodes.indexOf(primaryOf(slot)) + 1) % SHARDS);
    return isPrimary(node) ? node : partnerOf(node);
  }

  /** Swaps a primary with its replica in an orderly way, and waits until all nodes agree. */
  public void failOver(RedisServer primary) {
    RedisServer replica = partnerOf(primary);
    replica.command("CLUSTER", "FAILOVER");
    awaitPromotion(replica);
    awaitHealthy();
  }

  /** Waits until a replica has become a primary. */
  public void awaitPromotion(RedisServer replica) {
    Patience.until("the replica is promoted", () -> isPrimary(replica));
  }

  /** Moves a slot and its keys to another primary, as live resharding does. */
  public void migrate(int slot, RedisServer target) {
    migrate(slot, target, () -> {});
  }

  /** The same, with a pause after the keys have moved and before the slot changes owner. */
  public void migrate(int slot, RedisServer target, Runnable midway) {
    RedisServer source = primaryOf(slot);
    run(target, "CLUSTER SETSLOT " + slot + " IMPORTING " + idOf(source));
    run(source, "CLUSTER SETSLOT " + slot + " MIGRATING " + idOf(target));
    String list = "CLUSTER GETKEYSINSLOT " + slot + " 1";
    String port = Integer.toString(target.port());
    for (String key = run(source, list); !key.isEmpty(); key = run(source, list)) {
      source.command("MIGRATE", Ports.HOST, port, key, "0", "30000", "REPLACE");
    }
    midway.run();
    for (RedisServer node : List.of(target, source)) {
      run(node, "CLUSTER SETSLOT " + slot + " NODE " + idOf(target));
    }
  }

  /** Waits until all nodes agree and every shard could fail over. All must be running. */
  public void awaitHealthy() {
    Patience.until(
        "the Cluster is healthy",
        () ->
            nodes.stream().allMatch(this::isHealthy)
                && nodes.stream().map(RedisCluster::viewOf).distinct().count() == 1);
  }

  @Override
  public void close() {
    nodes.forEach(RedisServer::close);
  }

  private void form(String... arguments) {
    String[] tuned =
        Stream.concat(Stream.of(TUNING.split(" ")), Stream.of(arguments)).toArray(String[]::new);
    for (int i = 0; i < 2 * SHARDS; i++) {
      RedisServer node = RedisServer.start(tuned);
      nodes.add(node);
      run(node, "CLUSTER SET-CONFIG-EPOCH " + (i + 1));
      if (i < SHARDS) {
        int last = (i + 1) * SLOTS / SHARDS - 1;
        run(node, "CLUSTER ADDSLOTSRANGE " + i * SLOTS / SHARDS + " " + last);
      }
      for (RedisServer earlier : nodes.subList(0, i)) {
        run(node, "CLUSTER MEET " + Ports.HOST + " " + earlier.port());
      }
    }
    for (RedisServer primary : nodes.subList(0, SHARDS)) {
      String replicate = "CLUSTER REPLICATE " + idOf(primary);
      Patience.until("the nodes have met", () -> run(partnerOf(primary), replicate).equals("OK"));
    }
    awaitHealthy();
  }

  private boolean isHealthy(RedisServer node) {
    RedisServer replica = isPrimary(node) ? partnerOf(node) : node;
    String replication = run(replica, "INFO replication");
    return run(node, "CLUSTER INFO").contains("cluster_state:ok")
        && !run(node, "CLUSTER NODES").contains("fail")
        && replication.contains("master_link_status:up")
        && !replication.contains("slave_repl_offset:0\r");
  }

  /** Who has which slots, and the latest epoch, as one node sees it. */
  private static List<String> viewOf(RedisServer node) {
    return Stream.concat(
            run(node, "CLUSTER SLOTS").lines(),
            run(node, "CLUSTER INFO").lines().filter(line -> line.contains("current_epoch")))
        .toList();
  }

  private static boolean claims(RedisServer node, int slot) {
    try {
      return run(node, "CLUSTER NODES")
          .lines()
          .filter(line -> line.contains("myself,master"))
          .flatMap(line -> Stream.of(line.split(" ")))
          .skip(8)
          .filter(range -> !range.startsWith("["))
          .map(range -> range.split("-"))
          .anyMatch(
              ends ->
                  Integer.parseInt(ends[0]) <= slot
                      && slot <= Integer.parseInt(ends[ends.length - 1]));
    } catch (UncheckedIOException down) {
      return false;
    }
  }

  private static boolean isPrimary(RedisServer node) {
    return run(node, "INFO replication").contains("role:master");
  }

  private static String idOf(RedisServer node) {
    return run(node, "CLUSTER MYID");
  }

  private static String run(RedisServer node, String words) {
    return node.command(words.split(" "));
  }
}
