package dev.freshet.bench.measure;

import static java.util.stream.Collectors.toSet;

import dev.freshet.bench.contender.Node;
import dev.freshet.bench.contender.Setup;
import dev.freshet.bench.contender.Shape;
import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.MemoryDatabase;
import dev.freshet.bench.data.PostgresDatabase;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A contender's nodes and the database behind them. */
record Deployment(Workload workload, Database database, List<Node> nodes) implements AutoCloseable {
  private static final int FILL_THREADS = 4;
  private static final int FILL_PASSES = 5;
  private static final int FILL_BATCH_BYTES = 50_000;

  static Deployment open(Trial trial) {
    Workload workload = trial.workload();
    Database database = openDatabase(trial);
    Setup setup =
        new Setup(
            trial.redisUri(),
            database,
            workload.nearSize(),
            Math.max(workload.threads(), FILL_THREADS),
            new Shape(workload.compositeKeys(), workload.mutableValues()),
            workload.transactions());
    List<Node> nodes =
        Stream.generate(() -> trial.contender().open(setup)).limit(workload.nodes()).toList();
    return new Deployment(workload, database, nodes);
  }

  static Database openDatabase(Trial trial) {
    Workload workload = trial.workload();
    return workload.postgres()
        ? new PostgresDatabase(trial.jdbcUrl(), workload.keys(), workload.valueBytes())
        : new MemoryDatabase(workload.keys(), workload.valueBytes());
  }

  Node nodeOf(int thread) {
    return nodes.get(thread % nodes.size());
  }

  /**
   * Reads every key on one node after another, and returns the number of loads. Call it before any
   * write.
   */
  long fill() {
    long before = database.loads();
    int batch = Math.max(1, FILL_BATCH_BYTES / workload.valueBytes());
    database.withoutQueries(
        () -> nodes.forEach(node -> inBatches(workload.keys(), batch, node::readAll)));
    return database.loads() - before;
  }

  /** Hands every id to a few threads in batches, from the coldest to the hottest. */
  static void inBatches(int keys, int batch, Consumer<Set<Long>> reader) {
    AtomicLong left = new AtomicLong(keys);
    onThreads(
            FILL_THREADS,
            thread -> {
              for (long end = left.getAndAdd(-batch); end > 0; end = left.getAndAdd(-batch)) {
                reader.accept(
                    LongStream.range(Math.max(0, end - batch), end).boxed().collect(toSet()));
              }
              return thread;
            })
        .forEach(CompletableFuture::join);
  }

  /** Fills until every read is a hit. One pass may not do, since some contenders store later. */
  void fillCompletely() {
    for (int pass = 1; fill() > 0; pass++) {
      if (pass == FILL_PASSES) {
        throw new IllegalStateException("This scenario needs a cache that can hold every key.");
      }
    }
  }

  /** Runs {@code task} on new threads, giving each its number. */
  static <T> List<CompletableFuture<T>> onThreads(int count, IntFunction<T> task) {
    return start(count, work -> new Thread(work).start(), task);
  }

  /** Like {@link #onThreads}, on the workload's number and kind of threads. */
  <T> List<CompletableFuture<T>> onCallers(IntFunction<T> task) {
    return workload.virtualThreads()
        ? start(workload.threads(), Deployment::startVirtualThread, task)
        : onThreads(workload.threads(), task);
  }

  private static <T> List<CompletableFuture<T>> start(
      int count, Executor threads, IntFunction<T> task) {
    return IntStream.range(0, count)
        .mapToObj(i -> CompletableFuture.supplyAsync(() -> task.apply(i), threads))
        .toList();
  }

  private static void startVirtualThread(Runnable work) {
    try {
      Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Virtual threads need Java 21 or later.", e);
    }
  }

  @Override
  public void close() {
    nodes.forEach(Node::close);
    database.close();
  }
}
