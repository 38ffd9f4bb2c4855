package dev.freshet.system;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/** Two readers and a writer on each node, as fast as they can go on 16 keys. */
final class HotKeys {
  private static final int KEYS = 16;

  private final AtomicLongArray returned = new AtomicLongArray(KEYS);
  private final AtomicLong writes = new AtomicLong();
  private final AtomicLong staleReads = new AtomicLong();
  private final List<Future<?>> workers = new ArrayList<>();
  private volatile boolean stopped;

  private interface Step {
    void run(Random random) throws SQLException;
  }

  HotKeys(List<App> apps, ExecutorService threads) {
    for (App app : apps) {
      // Each key has one writer, so that its versions only rise.
      int first = apps.indexOf(app) * (KEYS / apps.size());
      repeat(threads, random -> write(app, first + random.nextInt(KEYS / apps.size()), random));
      repeat(threads, random -> read(app, random.nextInt(KEYS)));
      repeat(threads, random -> read(app, random.nextInt(KEYS)));
    }
  }

  static boolean usedBothTiers(App app) {
    return app.items.stats().nearHits() >= 1_000 && app.items.stats().storeHits() >= 10;
  }

  long writes() {
    return writes.get();
  }

  /** Also throws whatever a read or a write threw. */
  long stopAndCountStaleReads() throws ExecutionException, InterruptedException {
    stopped = true;
    for (Future<?> worker : workers) {
      worker.get();
    }
    return staleReads.get();
  }

  private void repeat(ExecutorService threads, Step step) {
    var random = new Random(workers.size());
    workers.add(
        threads.submit(
            () -> {
              while (!stopped && !Thread.currentThread().isInterrupted()) {
                step.run(random);
              }
              return null;
            }));
  }

  private void write(App app, int id, Random random) throws SQLException {
    long version = returned.get(id) + 1;
    if (random.nextBoolean()) {
      app.write(id, version);
    } else {
      app.writeInTransaction(id, version);
    }
    returned.set(id, version);
    writes.incrementAndGet();
  }

  private void read(App app, int id) {
    long least = returned.get(id);
    if (app.version(id) < least) {
      staleReads.incrementAndGet();
    }
  }
}
