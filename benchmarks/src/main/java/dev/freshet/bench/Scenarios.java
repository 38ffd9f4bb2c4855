package dev.freshet.bench;

import static dev.freshet.bench.contender.Contender.CACHEABLE_CAFFEINE;
import static dev.freshet.bench.contender.Contender.CACHEABLE_FRESHET;
import static dev.freshet.bench.contender.Contender.CACHEABLE_REDIS;
import static dev.freshet.bench.contender.Contender.CACHED_JETCACHE;
import static dev.freshet.bench.contender.Contender.CAFFEINE;
import static dev.freshet.bench.contender.Contender.DIRECT;
import static dev.freshet.bench.contender.Contender.FRESHET;
import static dev.freshet.bench.contender.Contender.FRESHET_BEHIND;
import static dev.freshet.bench.contender.Contender.FRESHET_BEHIND_STALE;
import static dev.freshet.bench.contender.Contender.FRESHET_TAGGED;
import static dev.freshet.bench.contender.Contender.JEDIS;
import static dev.freshet.bench.contender.Contender.JETCACHE_JEDIS;
import static dev.freshet.bench.contender.Contender.JETCACHE_LETTUCE;
import static dev.freshet.bench.contender.Contender.REDISSON;
import static dev.freshet.bench.contender.Contender.REDISSON_BEHIND;
import static dev.freshet.bench.contender.Contender.SPRING;

import dev.freshet.bench.measure.Footprint;
import dev.freshet.bench.measure.Hits;
import dev.freshet.bench.measure.Puts;
import dev.freshet.bench.measure.Traffic;
import dev.freshet.bench.measure.Workload;
import java.util.Iterator;
import java.util.List;

/** Every scenario. A new one is an entry here, with a new {@code Measurement} if none fits. */
final class Scenarios implements Iterable<String> {
  static final List<Scenario> ALL =
      List.of(
          new Scenario(
              "near",
              "Hits in process memory",
              new Hits(),
              Workload.reading(10_000).withNearSize(20_000).withZipf(0.99).withThreads(2),
              1.5,
              List.of(FRESHET, FRESHET_TAGGED, CAFFEINE),
              List.of(JETCACHE_JEDIS, REDISSON)),
          new Scenario(
              "cacheable",
              "Hits through an annotated method",
              new Hits(),
              Workload.reading(10_000).withNearSize(20_000).withZipf(0.99).withThreads(2),
              1.5,
              List.of(CACHEABLE_FRESHET, CACHEABLE_CAFFEINE),
              List.of(CACHED_JETCACHE, CACHEABLE_REDIS)),
          new Scenario(
              "redis-1",
              "Hits in Redis, one thread",
              new Traffic(),
              Workload.reading(10_000),
              2,
              List.of(FRESHET, JEDIS),
              List.of(JETCACHE_JEDIS, REDISSON, SPRING)),
          new Scenario(
              "redis-64",
              "Hits in Redis, many threads",
              new Traffic(),
              Workload.reading(10_000).withThreads(64),
              2,
              List.of(FRESHET, JEDIS),
              List.of(JETCACHE_LETTUCE, REDISSON, SPRING)),
          new Scenario(
              "mixed",
              "Reads and writes in front of PostgreSQL",
              new Traffic(),
              Workload.reading(100_000)
                  .withNearSize(10_000)
                  .withZipf(0.99)
                  .withThreads(64)
                  .withNodes(2)
                  .withWriteShare(0.01)
                  .onPostgres(),
              2,
              List.of(FRESHET, JETCACHE_JEDIS, JETCACHE_LETTUCE),
              List.of(REDISSON, JEDIS, SPRING)),
          puts("puts", "Acknowledged puts, on disk within a second", new Puts()),
          puts("puts-fsync", "Acknowledged puts, each forced to disk", new Puts.Forced()),
          new Scenario(
              "memory",
              "Memory used in Redis",
              new Footprint(),
              Workload.reading(50_000),
              0,
              List.of(),
              List.of(FRESHET, FRESHET_TAGGED, JEDIS, JETCACHE_JEDIS, REDISSON, SPRING)));

  private static Scenario puts(String name, String title, Puts measurement) {
    return new Scenario(
        name,
        title,
        measurement,
        Workload.reading(100_000).withZipf(0.99).withThreads(64).withWriteShare(1).onPostgres(),
        2,
        List.of(FRESHET_BEHIND, FRESHET_BEHIND_STALE, REDISSON_BEHIND, DIRECT),
        List.of());
  }

  /** Lists the names, for the command's help. */
  @Override
  public Iterator<String> iterator() {
    return ALL.stream().map(Scenario::name).iterator();
  }
}
