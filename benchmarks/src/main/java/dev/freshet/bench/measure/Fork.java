package dev.freshet.bench.measure;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.servers.ChildJvm;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;

/** Runs a trial in a new JVM, so that no contender inherits another's compiled code or heap. */
public final class Fork {
  static final ObjectMapper JSON = new ObjectMapper();

  private static final Duration SET_UP_LIMIT = Duration.ofMinutes(5);

  private Fork() {}

  public static Map<Metric, Double> run(Measurement measurement, Trial trial) throws Exception {
    if (measurement.forksItself()) {
      return measurement.measure(trial);
    }
    String[] arguments = {measurement.getClass().getName(), JSON.writeValueAsString(trial)};
    try (ChildJvm child = ChildJvm.start(trial.jvmOptions(), Fork.class, arguments)) {
      String result =
          child.receive(SET_UP_LIMIT.plusMillis(trial.warmUpMillis() + trial.measureMillis()));
      child.awaitExit();
      System.err.print(child.log());
      return JSON.readValue(result, new TypeReference<>() {});
    }
  }

  /** The forked side: takes a measurement's class and a trial, and prints the result. */
  public static void main(String[] arguments) throws Exception {
    PrintStream result = System.out;
    System.setOut(System.err);
    // The contenders' own threads would keep this JVM alive after a failure.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              System.exit(1);
            });
    Measurement measurement =
        Class.forName(arguments[0]).asSubclass(Measurement.class).getConstructor().newInstance();
    Trial trial = JSON.readValue(arguments[1], Trial.class);
    result.println(JSON.writeValueAsString(measurement.measure(trial)));
    System.exit(0);
  }
}
