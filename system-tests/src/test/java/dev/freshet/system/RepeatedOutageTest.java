package dev.freshet.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.freshet.servers.FaultyProxy;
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
    App app =
        start(nodeBehind(proxy).timeout(Duration.ofMillis(200)), Engine.POSTGRES.newDatabase());
    survive(app, proxy, 0, WARM_UP);
    Usage before = usage();

    survive(app, proxy, WARM_UP, WARM_UP + OUTAGES);

    Usage after = usage();
    System.out.printf("Before: %s%nAfter:  %s%n", before, after);
    assertThat(app.freshet.stats().outages()).isGreaterThanOrEqualTo(WARM_UP + OUTAGES);
    // The margins allow for pools that are not quite full, and are far below one for each outage.
    assertThat(after.threads()).isLessThanOrEqualTo(before.threads() + 4);
    assertThat(after.openFiles()).isLessThanOrEqualTo(before.openFiles() + 6);
    assertThat(after.redisClients()).isLessThanOrEqualTo(before.redisClients() + 2);
    assertThat(after.heapBytes()).isLessThan(before.heapBytes() + 500_000);
  }

  private void survive(App app, FaultyProxy proxy, int from, int to) throws SQLException {
    for (int round = from; round < to; round++) {
      Outage outage = KINDS.get(round % KINDS.size());
      outage.begin(redis, proxy);
      app.write(1, round);
      assertThat(app.version(1)).isEqualTo(round);
      outage.end(redis, proxy);
      app.assertCaches(1, round);
    }
  }

  private Usage usage() {
    ManagementFactory.getMemoryMXBean().gc();
    var system = (UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    return new Usage(
        ManagementFactory.getThreadMXBean().getThreadCount(),
        system.getOpenFileDescriptorCount(),
        redisInfo("connected_clients"),
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }
}
