package dev.freshet.bench.measure;

import dev.freshet.bench.contender.Node;
import dev.freshet.bench.contender.Setup;
import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.MemoryDatabase;
import dev.freshet.bench.data.PostgresDatabase;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A contender's nodes and the database behind them. */
record Deployment(Workload workload, Database database, List<Node> nodes) implements AutoCloseable {
  private static final int FILL_THREADS = 16;
  private static final int FILL_PASSES = 5;

  static Deployment open(Trial trial) {
    Workload workload = trial.workload();
    Database database =
        workload.postgres()
            ? new PostgresDatabase(trial.jdbcUrl(), workload.keys())
            : new MemoryDatabase(workload.keys());
    int threads = Math.max(workload.threads(), FILL_THREADS);
    Setup setup = new Setup(trial.redisUri(), database, workload.nearSize(), threads);
    List<Node> nodes =
        Stream.generate(() -> trial.contender().open(setup)).limit(workload.nodes()).toList();
    return new Deployment(workload, database, nodes);
  }

  Node nodeOf(int thread) {
    return nodes.get(thread % nodes.size());
  }

  /** Reads every key once, from the coldest to the hottest, and returns the number of loads. */
  long fill() {
    long before = database.loads();
    onThreads(
            FILL_THREADS,
            thread -> {
              for (long id = workload.keys() - 1L - thread; id >= 0; id -= FILL_THREADS) {
                nodeOf(thread).read(id);
              }
              return thread;
            })
        .forEach(CompletableFuture::join);
    return database.loads() - before;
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
    return IntStream.range(0, count)
        .mapToObj(
            i -> CompletableFuture.supplyAsync(() -> task.apply(i), r -> new Thread(r).start()))
        .toList();
  }

  @Override
  public void close() {
    nodes.forEach(Node::close);
    database.close();
  }
}
