package dev.freshet.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.freshet.Freshet;
import dev.freshet.servers.ChildJvm;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.system.App.Wiring;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("slow")
class RepeatedOutageTest extends SystemTest {
  private static final int WARM_UP = 15;
  private static final int OUTAGES = 100;
  private static final List<Outage> KINDS = List.of(Outage.values());

  private record Usage(long threads, long openFiles, long redisClients, long heapBytes) {}

  @Test
  @Timeout(600)
  void aHundredOutagesLeaveNoThreadsConnectionsOrMemoryBehind() throws SQLException {
    FaultyProxy proxy = proxy();
    ChildJvm node =
        closeLater(
            ChildJvm.start(Node.class, proxy.route(redis.uri()), Engine.POSTGRES.newDatabase()));
    node.ask("recover");
    survive(node, proxy, WARM_UP);
    Usage before = usage(node);

    survive(node, proxy, OUTAGES);

    Usage after = usage(node);
    System.out.printf("Before: %s%nAfter:  %s%n", before, after);
    assertThat(Long.parseLong(node.ask("outages"))).isGreaterThanOrEqualTo(WARM_UP + OUTAGES);
    // The margins allow for pools that are not quite full, and are far below one for each outage.
    assertThat(after.threads()).isLessThanOrEqualTo(before.threads() + 4);
    assertThat(after.openFiles()).isLessThanOrEqualTo(before.openFiles() + 6);
    assertThat(after.redisClients()).isLessThanOrEqualTo(before.redisClients() + 2);
    assertThat(after.heapBytes()).isLessThan(before.heapBytes() + 500_000);
  }

  private void survive(ChildJvm node, FaultyProxy proxy, int outages) {
    for (int round = 0; round < outages; round++) {
      Outage outage = KINDS.get(round % KINDS.size());
      outage.begin(redis, proxy);
      node.ask("write");
      outage.end(redis, proxy);
      node.ask("recover");
    }
  }

  private Usage usage(ChildJvm node) {
    return new Usage(
        Long.parseLong(node.ask("threads")),
        Long.parseLong(node.ask("files")),
        redisInfo("connected_clients"),
        Long.parseLong(node.ask("heap")));
  }

  /** In a JVM of its own, so that the proxy and the restarted servers are not counted. */
  static final class Node {
    private final App app;
    private long version;

    private Node(String store, String database) {
      app =
          new App(
              Freshet.builder().store(store).timeout(Duration.ofMillis(200)),
              database,
              Wiring.WRAPPED);
    }

    public static void main(String[] arguments) throws Exception {
      var node = new Node(arguments[0], arguments[1]);
      var orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String order = orders.readLine(); order != null; order = orders.readLine()) {
        System.out.println(node.obey(order));
      }
    }

    private long obey(String order) throws SQLException {
      return switch (order) {
        case "write" -> {
          app.write(1, ++version);
          assertThat(app.version(1)).isEqualTo(version);
          yield version;
        }
        case "recover" -> {
          app.assertCaches(1, version);
          yield version;
        }
        case "outages" -> app.freshet.stats().outages();
        case "threads" -> ManagementFactory.getThreadMXBean().getThreadCount();
        case "files" ->
            ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                .getOpenFileDescriptorCount();
        case "heap" -> {
          // The serial collector leaves some garbage in place, except in every fourth full run.
          long least = Long.MAX_VALUE;
          for (int i = 0; i < 4; i++) {
            ManagementFactory.getMemoryMXBean().gc();
            long used = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            least = Math.min(least, used);
          }
          yield least;
        }
        default -> throw new IllegalArgumentException(order);
      };
    }
  }
}
