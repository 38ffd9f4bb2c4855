package dev.freshet.bench.measure;

import dev.freshet.Freshet;
import dev.freshet.bench.contender.Node;
import dev.freshet.bench.data.Database;
import dev.freshet.cdc.Follower;
import dev.freshet.cdc.FollowerBuilder;
import dev.freshet.cdc.Mapping;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.DoubleStream;

/**
 * Change data capture: updates that bypass Freshet, and a follower on a node of its own that
 * invalidates them for the node that reads.
 */
public abstract class Following implements Measurement {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL_PERIOD = Duration.ofNanos(200_000);

  @Override
  public boolean freshetOnly() {
    return true;
  }

  @Override
  public List<String> postgresSettings() {
    return List.of("wal_level=logical");
  }

  @Override
  public Map<Metric, Double> measure(Trial trial) throws InterruptedException, SQLException {
    // Debezium warns once for each row that its own statistics fall behind.
    System.setProperty("org.slf4j.simpleLogger.log.io.debezium.metrics.stats", "error");
    FollowerBuilder builder =
        Follower.of(trial.jdbcUrl())
            .name("bench")
            .map(Mapping.from("product", "id").toKey("product"));
    try (Deployment deployment = Deployment.open(trial);
        Freshet freshet = Freshet.connect(trial.redisUri());
        Follower follower = builder.start(freshet)) {
      await(() -> follower.stats().state() == Follower.State.FOLLOWING);
      return measure(trial, deployment, follower);
    } finally {
      builder.remove(); // The server outlives this fork, and has few slots.
    }
  }

  /** Called once the follower has caught up. */
  abstract Map<Metric, Double> measure(Trial trial, Deployment deployment, Follower follower)
      throws InterruptedException, SQLException;

  private static void await(BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new IllegalStateException("The follower did not catch up.");
      }
      LockSupport.parkNanos(POLL_PERIOD.toNanos());
    }
  }

  /** Without this, a cache that holds nothing would seem to be fresh at once. */
  private static void requireCached(Deployment deployment, long id) {
    long loads = deployment.database().loads();
    deployment.nodeOf(0).read(id);
    if (deployment.database().loads() != loads) {
      throw new IllegalStateException("Row " + id + " was not cached before its update.");
    }
  }

  /** The time from sending an UPDATE of one row until a node returns the new row. */
  public static final class Lag extends Following {
    /** Fewer would leave the 99th percentile to one or two updates. */
    private static final int FEWEST_SAMPLES = 500;

    private static final Duration LONGEST_PAUSE = Duration.ofMillis(10);

    private final SplittableRandom random = new SplittableRandom(1);
    private long updates;

    @Override
    Map<Metric, Double> measure(Trial trial, Deployment deployment, Follower follower)
        throws InterruptedException {
      deployment.fillCompletely();
      sample(deployment, trial.warmUpMillis(), 1);
      Idleness.await();
      double[] millis = sample(deployment, trial.measureMillis(), FEWEST_SAMPLES);
      Arrays.sort(millis);
      return Map.of(
          Metric.MEDIAN_LAG_MILLIS, millis[millis.length / 2],
          Metric.SLOW_LAG_MILLIS, millis[millis.length * 99 / 100]);
    }

    private double[] sample(Deployment deployment, long millis, int fewest) {
      Node node = deployment.nodeOf(0);
      Database database = deployment.database();
      DoubleStream.Builder lags = DoubleStream.builder();
      long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
      for (int taken = 0; taken < fewest || System.nanoTime() < end; taken++) {
        long id = updates++ % deployment.workload().keys();
        // Keeps the updates out of step with the follower's polls.
        LockSupport.parkNanos(random.nextLong(LONGEST_PAUSE.toNanos()));
        requireCached(deployment, id);
        long start = System.nanoTime();
        long version = database.update(id);
        await(() -> node.read(id).version() == version);
        lags.add((System.nanoTime() - start) / 1e6);
      }
      return lags.build().toArray();
    }
  }

  /** Rows a second, from the commit of one UPDATE of every row until the last is invalidated. */
  public static final class Bulk extends Following {
    private static final int CHECKED_ROWS = 1_000;

    @Override
    Map<Metric, Double> measure(Trial trial, Deployment deployment, Follower follower)
        throws InterruptedException, SQLException {
      int rows = trial.workload().keys();
      long warm = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(trial.warmUpMillis());
      do {
        secondsToFollow("UPDATE product SET version = version", trial, follower);
      } while (System.nanoTime() < warm);
      deployment.fillCompletely();
      Idleness.await();

      double seconds = secondsToFollow("UPDATE product SET version = 1", trial, follower);

      for (long id = rows - 1L; id >= 0; id -= Math.max(1, rows / CHECKED_ROWS)) {
        if (deployment.nodeOf(0).read(id).version() != 1) {
          throw new IllegalStateException("Row " + id + " is stale, though it was followed.");
        }
      }
      return Map.of(Metric.ROWS_FOLLOWED_PER_SECOND, rows / seconds);
    }

    private static double secondsToFollow(String update, Trial trial, Follower follower)
        throws SQLException {
      try (Connection connection = DriverManager.getConnection(trial.jdbcUrl());
          Statement statement = connection.createStatement()) {
        long changes = follower.stats().changes() + statement.executeUpdate(update);
        long start = System.nanoTime();
        await(() -> follower.stats().changes() >= changes);
        return (System.nanoTime() - start) / 1e9;
      }
    }
  }
}
