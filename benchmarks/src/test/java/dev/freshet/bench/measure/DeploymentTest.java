package dev.freshet.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.bench.contender.Contender;
import dev.freshet.bench.contender.Node;
import dev.freshet.bench.data.Row;
import dev.freshet.servers.RedisServer;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DeploymentTest {
  private static final int KEYS = 1_000;

  /** A near tier that began half empty would make its contender look slow. */
  @ParameterizedTest
  @EnumSource(names = {"FRESHET", "JETCACHE_JEDIS", "JETCACHE_LETTUCE", "REDISSON"})
  void aFillReachesTheNearTierOfEveryNode(Contender contender) {
    Workload workload = Workload.reading(KEYS).withNearSize(2 * KEYS).withThreads(2).withNodes(2);
    try (RedisServer redis = RedisServer.start();
        Deployment deployment = open(contender, workload, redis)) {
      deployment.fillCompletely();

      RedisUsage before = RedisUsage.of(redis.uri());
      for (long id = 0; id < KEYS; id++) {
        assertThat(deployment.nodeOf(0).read(id)).isEqualTo(deployment.nodeOf(1).read(id));
      }
      // Syncs and the INFO reply take a few kilobytes. One node's rows would take 200.
      assertThat(RedisUsage.of(redis.uri()).minus(before).bytesSent()).isLessThan(50_000);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"FRESHET", "JEDIS", "JETCACHE_LETTUCE", "REDISSON", "SPRING"})
  void everyKindOfReadFindsMutableValuesUnderCompositeKeys(Contender contender) {
    Workload workload =
        Workload.reading(10).with("compositeKeys", true).with("mutableValues", true);
    try (RedisServer redis = RedisServer.start();
        Deployment deployment = open(contender, workload, redis)) {
      deployment.fillCompletely();
      long loads = deployment.database().loads();
      Node node = deployment.nodeOf(0);

      assertThat(node.read(1L)).isEqualTo(Row.of(1, 0));
      assertThat(node.readAsync(2L).join()).isEqualTo(Row.of(2, 0));
      assertThat(node.readAll(Set.of(3L, 4L))).containsOnly(Row.of(3, 0), Row.of(4, 0));
      assertThat(deployment.database().loads()).isEqualTo(loads);
    }
  }

  private static Deployment open(Contender contender, Workload workload, RedisServer redis) {
    return Deployment.open(new Trial(contender, workload, redis.uri(), "", 0, 0, List.of()));
  }
}
