package dev.freshet.bench;

import static dev.freshet.bench.contender.Contender.CACHEABLE_CAFFEINE;
import static dev.freshet.bench.contender.Contender.CACHEABLE_FRESHET;
import static dev.freshet.bench.contender.Contender.CACHEABLE_REDIS;
import static dev.freshet.bench.contender.Contender.CACHEABLE_REDISSON;
import static dev.freshet.bench.contender.Contender.CACHED_JETCACHE;
import static dev.freshet.bench.contender.Contender.CAFFEINE;
import static dev.freshet.bench.contender.Contender.DIRECT;
import static dev.freshet.bench.contender.Contender.FRESHET;
import static dev.freshet.bench.contender.Contender.FRESHET_BEHIND;
import static dev.freshet.bench.contender.Contender.FRESHET_COUNTER;
import static dev.freshet.bench.contender.Contender.FRESHET_TAGGED;
import static dev.freshet.bench.contender.Contender.FRESHET_THROUGH;
import static dev.freshet.bench.contender.Contender.JEDIS;
import static dev.freshet.bench.contender.Contender.JEDIS_COUNTER;
import static dev.freshet.bench.contender.Contender.JETCACHE_JEDIS;
import static dev.freshet.bench.contender.Contender.JETCACHE_LETTUCE;
import static dev.freshet.bench.contender.Contender.REDISSON;
import static dev.freshet.bench.contender.Contender.REDISSON_BEHIND;
import static dev.freshet.bench.contender.Contender.REDISSON_THROUGH;
import static dev.freshet.bench.contender.Contender.SPRING;
import static dev.freshet.bench.contender.Contender.UNCACHED;

import dev.freshet.bench.measure.Following;
import dev.freshet.bench.measure.Footprint;
import dev.freshet.bench.measure.Hits;
import dev.freshet.bench.measure.LogScale;
import dev.freshet.bench.measure.Measurement;
import dev.freshet.bench.measure.Outage;
import dev.freshet.bench.measure.Puts;
import dev.freshet.bench.measure.Refresh;
import dev.freshet.bench.measure.Rest;
import dev.freshet.bench.measure.TagWipe;
import dev.freshet.bench.measure.Traffic;
import dev.freshet.bench.measure.Workload;
import dev.freshet.bench.measure.Writes;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Every scenario. A new one is an entry here, with a new {@code Measurement} if none fits. */
final class Scenarios implements Iterable<String> {
  private static final Workload NEAR =
      Workload.reading(10_000).withNearSize(20_000).withZipf(0.99).withThreads(2);
  private static final Workload REDIS = Workload.reading(10_000).withThreads(64);
  private static final Workload TABLE =
      Workload.reading(100_000).withZipf(0.99).withThreads(64).onPostgres();
  private static final Workload MIXED =
      TABLE.withNearSize(200_000).withNodes(2).withWriteShare(0.01);
  private static final Workload WRITES =
      Workload.reading(10_000).withNearSize(20_000).withWriteShare(1).onPostgres();
  private static final Workload TWO_NODES = WRITES.withThreads(2).withNodes(2);

  /** With 64 threads that read and write, the JIT compiler needs this many seconds to finish. */
  private static final double LONG_WARM_UP = 12;

  /** What runs when none is named. */
  static final List<Scenario> HEADLINE =
      List.of(
          new Scenario(
              "near",
              "Hits in process memory",
              new Hits(),
              NEAR,
              1.5,
              List.of(FRESHET, FRESHET_TAGGED, CAFFEINE),
              List.of(JETCACHE_JEDIS, REDISSON)),
          new Scenario(
              "cacheable",
              "Hits through an annotated method",
              new Hits(),
              NEAR,
              1.5,
              List.of(CACHEABLE_FRESHET, CACHEABLE_CAFFEINE),
              List.of(CACHED_JETCACHE, CACHEABLE_REDIS, CACHEABLE_REDISSON)),
          new Scenario(
              "redis-1",
              "Hits in Redis, one thread",
              new Traffic(),
              REDIS.withThreads(1),
              2,
              List.of(FRESHET, JEDIS),
              List.of(JETCACHE_JEDIS, REDISSON, SPRING)),
          new Scenario(
              "redis-64",
              "Hits in Redis, 64 threads",
              new Traffic(),
              REDIS,
              2,
              List.of(FRESHET, JEDIS),
              List.of(JETCACHE_LETTUCE, REDISSON, SPRING)),
          new Scenario(
              "get-all",
              "Keys read from Redis, 100 to a call",
              new Traffic(),
              REDIS.withThreads(1).with("batch", 100),
              1.5,
              List.of(FRESHET, JEDIS, JETCACHE_JEDIS),
              List.of(REDISSON)),
          new Scenario(
              "mixed-1",
              "Two nodes and PostgreSQL, 1% writes",
              new Traffic(),
              MIXED,
              LONG_WARM_UP,
              List.of(FRESHET, JETCACHE_JEDIS),
              List.of(JETCACHE_LETTUCE, REDISSON, JEDIS)),
          new Scenario(
              "memory",
              "Memory used in Redis",
              new Footprint(),
              Workload.reading(50_000),
              0,
              List.of(),
              List.of(FRESHET, FRESHET_TAGGED, JEDIS, JETCACHE_JEDIS, REDISSON, SPRING)));

  private static final List<Scenario> READS =
      List.of(
          near("near-uniform", "uniform keys", NEAR.withZipf(0)),
          near("near-mutable", "mutable values", NEAR.with("mutableValues", true)),
          near("near-composite", "composite keys", NEAR.with("compositeKeys", true)),
          near(
              "near-million",
              "1,000,000 keys",
              NEAR.with("keys", 1_000_000).withNearSize(2_000_000)),
          redis("value-100b", "values of 100 B", REDIS.with("valueBytes", 100)),
          redis("value-4kb", "values of 4 KB", REDIS.with("valueBytes", 4_000)),
          redis(
              "value-500kb",
              "values of 500 KB",
              REDIS.with("keys", 100).with("valueBytes", 500_000).withThreads(8)),
          redis("redis-composite", "composite keys", REDIS.with("compositeKeys", true)),
          redis("redis-million", "1,000,000 keys", REDIS.with("keys", 1_000_000)),
          redis(
              "redis-virtual",
              "256 virtual threads",
              REDIS.withThreads(256).with("virtualThreads", true)),
          redis("redis-640", "640 threads", REDIS.withThreads(640)),
          redis("delay-redis", "1 ms away", REDIS.with("delayMillis", 1)),
          new Scenario(
              "async",
              "Hits in Redis, 64 futures at a time",
              new Traffic(),
              REDIS.withThreads(1).with("batch", 64).with("async", true),
              2,
              List.of(FRESHET, JETCACHE_LETTUCE, REDISSON),
              List.of()));

  private static final List<Scenario> WITH_WRITES =
      List.of(
          mixed("mixed-0.1", "0.1% writes", MIXED.withWriteShare(0.001)),
          mixed("mixed-5", "5% writes", MIXED.withWriteShare(0.05)),
          mixed("uniform", "1% writes, uniform keys", MIXED.withZipf(0)),
          mixed("delay-mixed", "1% writes, Redis 1 ms away", MIXED.with("delayMillis", 1)),
          write("write-alone", "on one node", WRITES),
          write("write-shared", "with a second busy node", TWO_NODES),
          write(
              "write-transaction",
              "in a transaction, with a second busy node",
              TWO_NODES.with("transactions", true)),
          puts("puts", "Acknowledged puts, on disk within a second", new Puts()),
          puts("puts-fsync", "Acknowledged puts, each forced to disk", new Puts.Forced()),
          new Scenario(
              "through",
              "Puts written through to PostgreSQL",
              new Traffic(),
              TABLE.withWriteShare(1),
              LONG_WARM_UP / 2,
              List.of(FRESHET_THROUGH, REDISSON_THROUGH),
              List.of(DIRECT)),
          new Scenario(
              "counters",
              "Additions to counters, on disk within a second",
              new Puts(),
              TABLE.withWriteShare(1),
              LONG_WARM_UP / 2,
              List.of(FRESHET_COUNTER, UNCACHED),
              List.of(JEDIS_COUNTER)));

  private static final List<Scenario> COSTS =
      List.of(
          logScale(10),
          logScale(50),
          logScale(100),
          new Scenario(
              "outage",
              "A read while Redis is unreachable",
              new Outage(),
              Workload.reading(10_000).onPostgres(),
              2,
              List.of(FRESHET),
              List.of()),
          once(
              "tag-wipe",
              "Invalidating a tag on every entry",
              new TagWipe(),
              Workload.reading(1_000_000).withNearSize(10_000)),
          once(
              "refresh",
              "A hot key across 20 expiries",
              new Refresh(),
              Workload.reading(1).withNearSize(10_000).withThreads(2).withNodes(2)),
          cdc("cdc-lag", "From a raw UPDATE to a fresh read", new Following.Lag(), 10_000),
          cdc("cdc-bulk", "Following one UPDATE of every row", new Following.Bulk(), 100_000),
          new Scenario(
              "idle",
              "A node that nobody calls",
              new Rest(),
              NEAR.withThreads(1),
              1,
              List.of(),
              List.of(FRESHET, JETCACHE_JEDIS, REDISSON)));

  static final List<Scenario> ALL =
      Stream.of(HEADLINE, READS, WITH_WRITES, COSTS).flatMap(List::stream).toList();

  private static Scenario near(String name, String variant, Workload workload) {
    return new Scenario(
        name,
        "Hits in process memory, " + variant,
        new Hits(),
        workload,
        1.5,
        List.of(FRESHET, REDISSON),
        List.of(CAFFEINE, JETCACHE_JEDIS));
  }

  private static Scenario redis(String name, String variant, Workload workload) {
    return new Scenario(
        name,
        "Hits in Redis, " + variant,
        new Traffic(),
        workload,
        2,
        List.of(FRESHET, JEDIS, JETCACHE_LETTUCE),
        List.of());
  }

  private static Scenario mixed(String name, String variant, Workload workload) {
    return new Scenario(
        name,
        "Two nodes and PostgreSQL, " + variant,
        new Traffic(),
        workload,
        LONG_WARM_UP,
        List.of(FRESHET, JETCACHE_JEDIS),
        List.of(REDISSON));
  }

  private static Scenario write(String name, String variant, Workload workload) {
    return new Scenario(
        name,
        "One write " + variant,
        new Writes(),
        workload,
        1,
        List.of(FRESHET, JETCACHE_JEDIS),
        List.of(UNCACHED));
  }

  private static Scenario puts(String name, String title, Puts measurement) {
    return new Scenario(
        name,
        title,
        measurement,
        TABLE.withWriteShare(1),
        LONG_WARM_UP / 2,
        List.of(FRESHET_BEHIND, REDISSON_BEHIND, DIRECT),
        List.of());
  }

  private static Scenario logScale(int nodes) {
    return new Scenario(
        "log-scale-" + nodes,
        "What one log costs Redis, " + nodes + " nodes",
        new LogScale(),
        Workload.reading(100_000).withNearSize(10_000).withThreads(nodes).withNodes(nodes),
        3,
        List.of(FRESHET),
        List.of());
  }

  private static Scenario cdc(String name, String title, Following measurement, int rows) {
    Workload workload = Workload.reading(rows).withNearSize(2 * rows).onPostgres();
    return new Scenario(name, title, measurement, workload, 2, List.of(FRESHET), List.of());
  }

  private static Scenario once(String name, String title, Measurement measurement, Workload load) {
    return new Scenario(name, title, measurement, load, 0, List.of(), List.of(FRESHET));
  }

  /** Lists the names, for the command's help. */
  @Override
  public Iterator<String> iterator() {
    return ALL.stream().map(Scenario::name).iterator();
  }
}
