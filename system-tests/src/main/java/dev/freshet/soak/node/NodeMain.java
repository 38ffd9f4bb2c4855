package dev.freshet.soak.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.freshet.monitor.Event;
import dev.freshet.testkit.history.Journal;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.ProxySelector;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/**
 * One node of the soak. It prints the names of its operations, and then runs them and obeys the
 * lines of its standard input until that ends.
 */
@SuppressWarnings("NullAway.Init") // Set by picocli.
public final class NodeMain {
  /** How many journals a node needs, which is one for each worker. */
  public static final int WORKERS = 5;

  /** How many of the workers do plain reads. */
  public static final int READERS = 3;

  /** Asks for the numbers of cached moments, all moments and audits since it was last asked. */
  public static final String USAGE = "usage";

  /** Makes the JVM halt, with the status {@link #HALTED}, right after a worker's next commit. */
  public static final String HALT = "halt";

  public static final int HALTED = 42;

  /** What the log says of an exception that the workload did not expect. */
  public static final String FAILED = "failed unexpectedly";

  /** What the log says when the audit reports an entry, although no write bypasses Freshet. */
  public static final String ALARM = "audit alarm";

  /** What the log says when Freshet stops using the store. */
  public static final String LOST = "store lost";

  /** What the log says when Freshet uses the store again. */
  public static final String REGAINED = "store regained";

  @Option(names = "--policy")
  Policy policy;

  @Option(names = "--store")
  String store;

  @Option(names = "--database")
  String database;

  @Option(names = "--gateway")
  int gateway;

  @Option(names = "--nanos-per-read")
  long nanosPerRead;

  @Option(names = "--seed")
  long seed;

  @Parameters List<Path> journals;

  private NodeMain() {}

  public static void main(String[] arguments) {
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> reportFailure(thread.getName(), e));
    try {
      CommandLine.populateCommand(new NodeMain(), arguments).run();
    } catch (IOException | RuntimeException e) {
      reportFailure("the node", e);
    }
    Runtime.getRuntime().halt(1);
  }

  static void reportFailure(String what, Throwable cause) {
    synchronized (System.err) {
      log(what + " " + FAILED);
      cause.printStackTrace(System.err);
    }
  }

  static void reportEvent(Event event) {
    if (event instanceof Event.StoreLost) {
      log(LOST);
    } else if (event instanceof Event.StoreRegained) {
      log(REGAINED);
    } else if (event instanceof Event.StaleEntry) {
      log(ALARM + ": " + event);
    }
  }

  /** The run's clock, like the times in its report, counts from an origin that it passes down. */
  private static void log(String message) {
    System.err.printf("%9.3f %s%n", (System.nanoTime() - Long.getLong("origin")) / 1e9, message);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A tick cannot fail.
  private void run() throws IOException {
    if (gateway != 0) {
      int databasePort = URI.create(database.substring("jdbc:".length())).getPort();
      ProxySelector.setDefault(new Route(gateway, databasePort));
    }
    var pool = new Pool(database);
    var usage = new Usage();
    var mix = new Mix();
    policy.addTo(mix, store, pool, usage);

    var seeds = new Random(seed);
    for (int i = 0; i < WORKERS; i++) {
      Mix.Pace pace = i < READERS ? Mix.Pace.FAST : Mix.Pace.SLOW;
      new Worker(mix, pace, Journal.open(journals.get(i)), usage, nanosPerRead, seeds.nextLong())
          .start();
    }
    Executors.newSingleThreadScheduledExecutor()
        .scheduleWithFixedDelay(
            usage::tick, Usage.MOMENT_MILLIS, Usage.MOMENT_MILLIS, MILLISECONDS);
    System.out.println(String.join(" ", mix.names()));

    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      switch (line) {
        case USAGE -> System.out.println(usage.take());
        case HALT -> pool.haltAfterNextCommit();
        default -> throw new IllegalArgumentException("Unknown order: " + line);
      }
    }
  }
}
