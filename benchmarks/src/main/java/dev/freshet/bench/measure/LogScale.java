package dev.freshet.bench.measure;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.monitor.NodeStats;
import dev.freshet.redis.RedisStore;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What Redis spends on one log. Writes and syncs are measured apart, since Redis reports one figure
 * for its CPU, and then added up for a fleet larger than one machine can run.
 */
public final class LogScale implements Measurement {
  private static final int FLEET_NODES = 100;
  private static final int FLEET_WRITES_PER_SECOND = 10_000;

  private static final int APPENDS_PER_SECOND = 200;
  private static final int READERS = 2;
  private static final Duration READ_PERIOD = Duration.ofNanos(250_000);
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final long HOT_KEY = -1;

  /** What Redis spent on a number of syncs or writes, and how the log grew meanwhile. */
  private record Phase(RedisUsage usage, double count, double records) {}

  @Override
  public boolean freshetOnly() {
    return true;
  }

  @Override
  public Map<Metric, Double> measure(Trial trial) throws InterruptedException {
    List<Freshet> nodes =
        Stream.generate(() -> Freshet.connect(trial.redisUri()))
            .limit(trial.workload().nodes())
            .toList();
    try (Store store = RedisStore.builder(trial.redisUri()).build()) {
      return new Fleet(trial, nodes, store).measure();
    } finally {
      nodes.forEach(Freshet::close);
    }
  }

  private static final class Fleet {
    private final Trial trial;
    private final List<Freshet> nodes;
    private final List<Cache<Long, Long>> caches;
    private final Store store;

    Fleet(Trial trial, List<Freshet> nodes, Store store) {
      this.trial = trial;
      this.nodes = nodes;
      this.store = store;
      this.caches =
          nodes.stream().map(n -> n.cache("id", Long.class, Long.class).build(id -> id)).toList();
    }

    Map<Metric, Double> measure() throws InterruptedException {
      Phase writes = writes();
      Phase syncs = syncs(FLEET_WRITES_PER_SECOND * writes.records() / writes.count());
      if (total(NodeStats::outages) > 0) {
        throw new IllegalStateException("A node lost Redis. The machine is too busy for this.");
      }

      double perWrite = writes.usage().cpuMicros() / writes.count();
      double perSync = syncs.usage().cpuMicros() / syncs.count();
      double syncRate = syncs.count() / syncs.usage().seconds() / nodes.size();
      // A node syncs at least every three quarters of a window, unless it is short of CPU.
      double fullRate = Math.max(syncRate, 4.0 / 3 * SECOND.toNanos() / tail().window().toNanos());
      double fleetMicros = FLEET_NODES * fullRate * perSync + FLEET_WRITES_PER_SECOND * perWrite;
      return Map.of(
          Metric.FLEET_CORE_PERCENT, 100 * fleetMicros / 1e6,
          Metric.CPU_PER_SYNC, perSync,
          Metric.SCRIPT_PER_SYNC, syncs.usage().scriptMicros() / syncs.count(),
          Metric.BYTES_PER_SYNC, syncs.usage().bytesSent() / syncs.count(),
          Metric.SYNCS_PER_NODE, syncRate,
          Metric.RECORDS_PER_SECOND, syncs.records() / syncs.usage().seconds(),
          Metric.CPU_PER_WRITE, perWrite,
          Metric.SCRIPT_PER_WRITE, writes.usage().scriptMicros() / writes.count(),
          Metric.WRITES_PER_SECOND, writes.count() / writes.usage().seconds());
    }

    /** The fleet's writers at the fleet's rate, dealt out over the nodes. Nobody reads. */
    private Phase writes() throws InterruptedException {
      Pacer writers =
          Pacer.start(
              FLEET_NODES,
              SECOND.multipliedBy(FLEET_NODES).dividedBy(FLEET_WRITES_PER_SECOND),
              writer -> caches.get(writer % caches.size()).write(anyKey(), () -> {}));
      return observe(NodeStats::writes, List.of(writers));
    }

    /** Near hits on every node, while bare records arrive as fast as the fleet would write them. */
    private Phase syncs(double recordsPerSecond) throws InterruptedException {
      List<Key> records =
          IntStream.range(0, (int) Math.ceil(recordsPerSecond / APPENDS_PER_SECOND))
              .mapToObj(i -> new Key("other:" + i))
              .toList();
      Pacer feed =
          Pacer.start(1, SECOND.dividedBy(APPENDS_PER_SECOND), thread -> store.append(records));
      Pacer readers =
          Pacer.start(
              READERS,
              READ_PERIOD,
              reader -> {
                for (int node = reader; node < caches.size(); node += READERS) {
                  caches.get(node).get(HOT_KEY);
                }
              });
      return observe(NodeStats::syncs, List.of(feed, readers));
    }

    private Phase observe(ToLongFunction<NodeStats> counter, List<Pacer> load)
        throws InterruptedException {
      try {
        Thread.sleep(trial.warmUpMillis());
        RedisUsage before = RedisUsage.of(trial.redisUri());
        long count = total(counter);
        long offset = tail().offset();
        Thread.sleep(trial.measureMillis());
        return new Phase(
            RedisUsage.of(trial.redisUri()).minus(before),
            (double) (total(counter) - count),
            (double) (tail().offset() - offset));
      } finally {
        load.forEach(Pacer::stop);
      }
    }

    private long anyKey() {
      return ThreadLocalRandom.current().nextLong(trial.workload().keys());
    }

    private long total(ToLongFunction<NodeStats> counter) {
      return nodes.stream().map(Freshet::stats).mapToLong(counter).sum();
    }

    private Log.Tail tail() {
      return store.append(List.of(new Key("other:0")));
    }
  }
}
