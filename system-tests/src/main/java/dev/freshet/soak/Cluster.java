package dev.freshet.soak;

import static dev.freshet.soak.Fault.any;

import dev.freshet.servers.RedisCluster;
import dev.freshet.servers.RedisServer;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** A Cluster of three shards, each a primary and a replica. */
final class Cluster implements Deployment {
  private static final int SLOTS_PER_RESHARDING = 20;

  private final RedisCluster cluster = RedisCluster.start();

  @Override
  public String uri() {
    return cluster.uri();
  }

  @Override
  public List<RedisServer> servers() {
    return cluster.nodes();
  }

  @Override
  public List<RedisServer> primaries() {
    cluster.awaitHealthy();
    return servers().stream().filter(node -> node.command("ROLE").startsWith("master")).toList();
  }

  @Override
  public List<Fault> faults(Limits limits) {
    return List.of(
        new Fault(
            "fail a shard over and back",
            random -> {
              RedisServer primary = any(primaries(), random);
              limits.mayLoseMarks(() -> cluster.failOver(primary));
              limits.mayLoseMarks(() -> cluster.failOver(cluster.partnerOf(primary)));
            }),
        new Fault(
            "kill -9 a primary, and restart it after the failover",
            random -> depose(random, limits, RedisServer::kill, RedisServer::restart)),
        new Fault(
            "SIGSTOP a primary, and wake it after the failover",
            random -> depose(random, limits, RedisServer::pause, RedisServer::resume)),
        new Fault("move slots that are in use", random -> reshard(random, limits)));
  }

  @Override
  public void close() {
    cluster.close();
  }

  private void depose(
      Random random, Limits limits, Consumer<RedisServer> stop, Consumer<RedisServer> start)
      throws Exception {
    RedisServer old = any(primaries(), random);
    old.command("SAVE");
    limits.mayLoseMarks(
        () -> {
          stop.accept(old);
          cluster.awaitPromotion(cluster.partnerOf(old));
        });
    start.accept(old);
  }

  /** Moves the log and some entries. A mark that moves is of another epoch, and so is lost. */
  private void reshard(Random random, Limits limits) throws Exception {
    List<String> keys = primaries().stream().flatMap(n -> n.command("KEYS", "*").lines()).toList();
    limits.mayLoseMarks(
        () -> {
          keys.stream().filter(key -> key.contains("log")).forEach(this::moveSlotOf);
          for (int i = 0; i < SLOTS_PER_RESHARDING && !keys.isEmpty(); i++) {
            moveSlotOf(any(keys, random));
          }
        });
  }

  private void moveSlotOf(String key) {
    int slot = cluster.slotOf(key);
    cluster.migrate(slot, cluster.primaryBeside(slot));
  }
}
