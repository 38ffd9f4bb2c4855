package dev.freshet.bench.measure;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Reads that take nanoseconds, and what they allocate, timed by JMH with nothing around them. */
public final class Hits implements Measurement {
  /** Several, so that the code compiled for one iteration has met the end of an iteration. */
  private static final int ITERATIONS = 3;

  @Override
  public Map<Metric, Double> measure(Trial trial) throws IOException {
    if (trial.workload().writeShare() > 0
        || trial.workload().batch() > 1
        || trial.workload().async()
        || trial.workload().virtualThreads()) {
      throw new IllegalArgumentException(
          "This scenario only makes plain reads on platform threads. Choose mixed or redis-64.");
    }
    Options options =
        new OptionsBuilder()
            .include(Pattern.quote(HitsBenchmark.class.getName()))
            .param("trial", Fork.JSON.writeValueAsString(trial))
            .threads(trial.workload().threads())
            .forks(1)
            .jvmArgs(trial.jvmOptions().toArray(String[]::new))
            // After a failure, a contender's threads would keep the fork alive.
            .jvmArgsAppend("-Djmh.shutdownTimeout=0")
            .warmupIterations(ITERATIONS)
            .warmupTime(TimeValue.milliseconds(trial.warmUpMillis() / ITERATIONS))
            .measurementIterations(ITERATIONS)
            .measurementTime(TimeValue.milliseconds(trial.measureMillis() / ITERATIONS))
            .timeUnit(TimeUnit.SECONDS)
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .build();
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    PrintStream out = new PrintStream(log, true, StandardCharsets.UTF_8);
    try {
      RunResult result =
          new Runner(options, OutputFormatFactory.createFormatInstance(out, VerboseMode.NORMAL))
              .runSingle();
      return Map.of(
          Metric.OPERATIONS_PER_SECOND,
          result.getPrimaryResult().getScore(),
          Metric.BYTES_PER_READ,
          Objects.requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm"))
              .getScore());
    } catch (RunnerException e) {
      throw new IllegalStateException("JMH failed:\n" + log.toString(StandardCharsets.UTF_8), e);
    }
  }

  @Override
  public boolean forksItself() {
    return true;
  }
}
