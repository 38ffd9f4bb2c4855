package dev.freshet.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.servers.ChildJvm;
import dev.freshet.servers.DatabaseServer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * What takes too long for every build, or needs an idle machine. The name keeps it out of the
 * default run; docs/cdc.md has the command. The follower is a process of its own.
 */
class FollowerTrials {
  @Nested
  class Postgres extends Trials {
    @Override
    DatabaseServer server() {
      return PostgresTest.SERVER;
    }

    @Override
    String numbers(int from, int to) {
      return "generate_series(%d, %d) AS numbers (seq)".formatted(from, to);
    }
  }

  @Nested
  class MariaDb extends Trials {
    @Override
    DatabaseServer server() {
      return MariaDbTest.SERVER;
    }

    @Override
    String numbers(int from, int to) {
      return "seq_%d_to_%d".formatted(from, to);
    }
  }

  abstract static class Trials extends Rig {
    private static final int WARM_UP = 50;
    private static final int SAMPLES = 400;
    private static final int ROWS = 1_000_000;
    private static final String HEAP = "96m";
    private static final List<String> JVM =
        List.of("-Xmx" + HEAP, "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError");

    /** A table whose column seq has these numbers. */
    abstract String numbers(int from, int to);

    @Test
    void latency() throws Exception {
      closing(FollowerProcess.start(JVM, url, redis(), namespace));
      List<Cache<Long, String>> nodes =
          List.of(products, products(node(redis())), products(node(redis())));
      var random = new Random(1);
      List<Double> millis = new ArrayList<>();
      for (int i = -WARM_UP; i < SAMPLES; i++) {
        nodes.forEach(cache -> warm(cache, 1L));
        Thread.sleep(random.nextInt(20)); // Out of step with the follower's polls.
        String name = "v" + i;
        long start = System.nanoTime();
        run("UPDATE product SET name = '" + name + "' WHERE id = 1");
        while (!nodes.stream().allMatch(cache -> name.equals(cache.get(1L)))) {
          Thread.sleep(1);
        }
        if (i >= 0) {
          millis.add((System.nanoTime() - start) / 1e6);
        }
      }
      Collections.sort(millis);
      report(
          "median %.1f ms, p99 %.1f ms, longest %.1f ms"
              .formatted(
                  millis.get(SAMPLES / 2),
                  millis.get(SAMPLES * 99 / 100),
                  millis.get(SAMPLES - 1)));
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void millionRows() throws SQLException {
      run(
          "INSERT INTO product SELECT seq, 'old', 7 FROM " + numbers(4, ROWS),
          "INSERT INTO product VALUES (0, 'old', 7)");
      ChildJvm follower = closing(FollowerProcess.start(JVM, url, redis(), namespace));
      Long[] sample =
          LongStream.rangeClosed(1, 100).map(i -> i * ROWS / 100).boxed().toArray(Long[]::new);
      warm(products, sample);

      run("UPDATE product SET name = 'new' WHERE id > 0");
      long start = System.nanoTime();
      Stream.of(sample).forEach(id -> awaitValue(products, id, "new"));
      double fresh = (System.nanoTime() - start) / 1e9;
      warm(products, 0L);
      run("UPDATE product SET name = 'next' WHERE id = 0");
      Awaitility.await().atMost(Duration.ofMinutes(5)).until(() -> "next".equals(products.get(0L)));

      report(
          "fresh after %.1f s, next change after %.1f s, heap limit %s"
              .formatted(fresh, (System.nanoTime() - start) / 1e9, HEAP));
      assertThat(follower.log()).doesNotContain("held up");
    }

    @Test
    void frozenFollower() throws SQLException {
      ChildJvm frozen = closing(FollowerProcess.start(JVM, url, redis(), namespace));
      Follower standby = closing(builder(url, PRODUCT).start(node(redis())));
      warm(products, 1L, 2L);

      frozen.pause();
      long start = System.nanoTime();
      run("UPDATE product SET name = 'new' WHERE id = 1");
      awaitState(standby, Follower.State.FOLLOWING);
      report("replaced after %.1f s".formatted((System.nanoTime() - start) / 1e9));
      assertThat(products.get(1L)).isEqualTo("new");
      assertCached(products, 2L);

      frozen.resume();
      FollowerProcess.awaitState(frozen, Follower.State.STANDING_BY);
      run("UPDATE product SET name = 'newer' WHERE id = 1");
      awaitValue(products, 1L, "newer");
    }

    private void report(String figures) {
      System.out.println("RESULT " + getClass().getSimpleName() + ": " + figures);
    }
  }
}
