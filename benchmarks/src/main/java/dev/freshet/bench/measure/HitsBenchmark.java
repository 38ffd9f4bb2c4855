package dev.freshet.bench.measure;

import dev.freshet.bench.contender.Node;
import dev.freshet.bench.data.Row;
import java.io.IOException;
import java.util.SplittableRandom;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.ThreadParams;

/** The JMH side of {@link Hits}. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls the set-up methods.
public class HitsBenchmark {
  /** The {@link Trial}, as JSON. */
  @Param("")
  public String trial;

  private Deployment deployment;
  private Long[] ids;
  private long loadsWhenFull;

  /** One thread's node, and its place among the ids. */
  @State(Scope.Thread)
  public static class Caller {
    private Node node;
    private int next;

    @Setup
    public void join(HitsBenchmark benchmark, ThreadParams thread) {
      node = benchmark.deployment.nodeOf(thread.getThreadIndex());
      next = new SplittableRandom(thread.getThreadIndex()).nextInt();
    }
  }

  @Setup
  public void fill() throws IOException {
    deployment = Deployment.open(Fork.JSON.readValue(trial, Trial.class));
    deployment.fillCompletely();
    loadsWhenFull = deployment.database().loads();
    ids = deployment.workload().drawIds();
  }

  @Benchmark
  public Row read(Caller caller) {
    return caller.node.read(ids[caller.next++ & (ids.length - 1)]);
  }

  @TearDown
  public void checkAndClose() {
    long loads = deployment.database().loads() - loadsWhenFull;
    deployment.close();
    if (loads > 0) {
      throw new IllegalStateException(loads + " reads were not hits.");
    }
  }
}
