package dev.freshet.bench.measure;

import dev.freshet.bench.contender.Node;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Threads that read and write as fast as they can, with every read judged by a {@link Ledger}. */
public final class Traffic implements Measurement {
  private static final int WARM_UP_BURSTS = 5;
  private static final int MOST_BURSTS = 3 * WARM_UP_BURSTS;
  private static final long REST_NANOS = 50_000_000;

  private enum Phase {
    WARMING,
    RESTING,
    MEASURING,
    DONE
  }

  private record Counts(long reads, long staleReads, long writes, long writeNanos) {
    Counts plus(Counts other) {
      return new Counts(
          reads + other.reads,
          staleReads + other.staleReads,
          writes + other.writes,
          writeNanos + other.writeNanos);
    }
  }

  private volatile Phase phase = Phase.WARMING;

  @Override
  public Map<Metric, Double> measure(Trial trial) throws InterruptedException {
    try (Deployment deployment = Deployment.open(trial)) {
      Workload workload = trial.workload();
      if (workload.writeShare() < 1) {
        deployment.fill();
        if (workload.nearSize() >= workload.keys()) {
          deployment.fill(); // A late invalidation from another node's fill may have left holes.
        }
      }
      return drive(deployment, trial.warmUpMillis(), trial.measureMillis());
    }
  }

  Map<Metric, Double> drive(Deployment deployment, long warmUpMillis, long measureMillis)
      throws InterruptedException {
    Workload workload = deployment.workload();
    Ledger ledger = new Ledger(workload.keys());
    Long[] ids = workload.drawIds();
    List<CompletableFuture<Counts>> callers =
        deployment.onCallers(thread -> new Caller(deployment, thread, ledger, ids).call());

    warmUp(warmUpMillis);
    long loadsBefore = deployment.database().loads();
    long rowsBefore = deployment.database().rowsPut();
    long start = System.nanoTime();
    phase = Phase.MEASURING;
    Thread.sleep(measureMillis);
    phase = Phase.DONE;
    double seconds = (System.nanoTime() - start) / 1e9;
    long loads = deployment.database().loads() - loadsBefore;
    long rowsPut = deployment.database().rowsPut() - rowsBefore;
    Counts total = callers.stream().map(CompletableFuture::join).reduce(Counts::plus).orElseThrow();

    Map<Metric, Double> result = new EnumMap<>(Metric.class);
    result.put(Metric.OPERATIONS_PER_SECOND, (total.reads + total.writes) / seconds);
    if (total.reads > 0) {
      result.put(Metric.LOADS_PER_THOUSAND_READS, 1000.0 * loads / total.reads);
    }
    if (total.reads > 0 && total.writes > 0) {
      result.put(Metric.STALE_READS, (double) total.staleReads);
      result.put(Metric.STALE_PERCENT, 100.0 * total.staleReads / total.reads);
    }
    if (total.reads == 0) {
      result.put(Metric.ROWS_PUT_PER_SECOND, rowsPut / seconds);
    }
    if (total.writes > 0) {
      result.put(Metric.WRITE_MILLIS, total.writeNanos / 1e6 / total.writes);
    }
    return result;
  }

  /**
   * Runs the callers in bursts. Among 64 busy threads on a few cores the JIT compiler would hardly
   * run, and contenders with more code would be measured before it had been compiled. More bursts
   * follow while it is still busy, as it is on a slow machine.
   */
  private void warmUp(long millis) throws InterruptedException {
    CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    long length = millis / WARM_UP_BURSTS;
    boolean busy = true;
    for (int burst = 1; burst < (busy ? MOST_BURSTS : WARM_UP_BURSTS); burst++) {
      long compiled = compiler.getTotalCompilationTime();
      Thread.sleep(length);
      phase = Phase.RESTING;
      Idleness.await();
      phase = Phase.WARMING;
      busy = compiler.getTotalCompilationTime() - compiled > length / 5;
    }
    Thread.sleep(length);
  }

  /** One calling thread. */
  private final class Caller {
    private final Node node;
    private final Ledger ledger;
    private final Long[] ids;
    private final double writeShare;
    private final int batch;
    private final boolean async;
    private final SplittableRandom random;
    private int next;
    private long reads;
    private long staleReads;
    private long writes;
    private long writeNanos;

    Caller(Deployment deployment, int thread, Ledger ledger, Long[] ids) {
      this.node = deployment.nodeOf(thread);
      this.ledger = ledger;
      this.ids = ids;
      this.writeShare = deployment.workload().writeShare();
      this.batch = deployment.workload().batch();
      this.async = deployment.workload().async();
      this.random = new SplittableRandom(thread);
      this.next = random.nextInt(ids.length);
    }

    Counts call() {
      for (Phase now = phase; now == Phase.WARMING || now == Phase.RESTING; now = phase) {
        if (now == Phase.WARMING) {
          operate();
        } else {
          LockSupport.parkNanos(REST_NANOS);
        }
      }
      reads = staleReads = writes = writeNanos = 0;
      while (phase == Phase.MEASURING) {
        operate();
      }
      return new Counts(reads, staleReads, writes, writeNanos);
    }

    // A method of its own, so that its compiled code outlasts the change of phase.
    private void operate() {
      if (async) {
        readAsync();
      } else if (batch > 1) {
        readAll();
      } else {
        readOrWrite(nextId());
      }
    }

    private Long nextId() {
      return ids[next++ & (ids.length - 1)];
    }

    private void readAll() {
      Set<Long> wanted = new HashSet<>(2 * batch);
      for (int i = 0; i < batch; i++) {
        wanted.add(nextId());
      }
      int found = node.readAll(wanted).size();
      if (found != wanted.size()) {
        throw new IllegalStateException("Asked for " + wanted.size() + " rows and got " + found);
      }
      reads += found;
    }

    private void readAsync() {
      CompletableFuture<?>[] rows = new CompletableFuture<?>[batch];
      Arrays.setAll(rows, i -> node.readAsync(nextId()));
      CompletableFuture.allOf(rows).join();
      reads += batch;
    }

    private void readOrWrite(Long id) {
      if (random.nextDouble() < writeShare) {
        long start = System.nanoTime();
        ledger.write(node, id);
        writeNanos += System.nanoTime() - start;
        writes++;
      } else {
        staleReads += ledger.readIsStale(node, id) ? 1 : 0;
        reads++;
      }
    }
  }
}
