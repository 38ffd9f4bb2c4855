package dev.freshet.redis;

import static dev.freshet.redis.Stores.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Two nodes that read and write rows until closed. A row is a version, and a read is stale if it is
 * older than a write that had returned when it began. Closing fails on that, or on any exception.
 */
final class Traffic implements AutoCloseable {
  record Row(long version, String padding) {}

  private static final String PADDING = "x".repeat(1000);

  private final AtomicLongArray committed;
  private final AtomicLongArray returned;
  private final AtomicLong writes = new AtomicLong();
  private final List<Freshet> nodes = new ArrayList<>();
  private final List<CompletableFuture<Void>> workers = new ArrayList<>();
  private final String namespace = Stores.newNamespace();
  private volatile boolean stopped;

  Traffic(String uri, int rows) {
    committed = new AtomicLongArray(rows);
    returned = new AtomicLongArray(rows);
    // One node has no near tier, so that both tiers are checked.
    for (int nearSize : new int[] {rows, 0}) {
      Freshet node = Freshet.builder().store(uri).namespace(namespace).build();
      nodes.add(node);
      Cache<Integer, Row> cache =
          node.cache("row", Integer.class, Row.class).nearSize(nearSize).build(this::load);
      repeat(random -> read(cache, random.nextInt(rows)));
      repeat(random -> read(cache, random.nextInt(Math.min(rows, 8))));
      repeat(random -> write(cache, random.nextInt(Math.min(rows, 8)), random.nextInt(50) == 0));
    }
  }

  String namespace() {
    return namespace;
  }

  /** Waits until each node has again served reads from the cache, and writes have gone on. */
  void awaitHits() {
    awaitMore(() -> nodes.get(0).cacheStats().get("row").nearHits(), 50);
    awaitMore(() -> nodes.get(1).cacheStats().get("row").storeHits(), 50);
    awaitWrites();
  }

  void awaitWrites() {
    awaitMore(writes::get, 20);
  }

  /** How often the nodes have lost the store, in all. */
  long outages() {
    return nodes.stream().mapToLong(node -> node.stats().outages()).sum();
  }

  @Override
  public void close() {
    stopped = true;
    try {
      workers.forEach(CompletableFuture::join);
    } finally {
      nodes.forEach(Freshet::close);
    }
  }

  private void awaitMore(LongSupplier counter, int more) {
    long target = counter.getAsLong() + more;
    eventually().until(() -> stopped || counter.getAsLong() >= target);
  }

  private Row load(int id) {
    Row row = new Row(committed.get(id), PADDING);
    // Leaves time for a write to overtake the load.
    LockSupport.parkNanos(200_000);
    return row;
  }

  private void read(Cache<Integer, Row> cache, int id) {
    long oldestAllowed = returned.get(id);
    assertThat(cache.get(id).version()).as("row %d", id).isGreaterThanOrEqualTo(oldestAllowed);
  }

  private void write(Cache<Integer, Row> cache, int id, boolean invalidateAll) {
    long[] version = {0};
    if (invalidateAll) {
      version[0] = committed.incrementAndGet(id);
      cache.invalidateAll();
    } else {
      cache.write(id, () -> version[0] = committed.incrementAndGet(id));
    }
    returned.accumulateAndGet(id, version[0], Math::max);
    writes.incrementAndGet();
  }

  private void repeat(Consumer<Random> action) {
    Random random = new Random(workers.size());
    Runnable loop =
        () -> {
          try {
            while (!stopped) {
              action.accept(random);
              // Leaves the servers enough CPU to keep their own timers.
              LockSupport.parkNanos(200_000);
            }
          } finally {
            stopped = true;
          }
        };
    workers.add(CompletableFuture.runAsync(loop, task -> new Thread(task, "traffic").start()));
  }
}
