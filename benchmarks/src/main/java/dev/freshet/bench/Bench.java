package dev.freshet.bench;

import dev.freshet.bench.contender.Contender;
import dev.freshet.bench.measure.Fork;
import dev.freshet.bench.measure.Metric;
import dev.freshet.bench.measure.Trial;
import dev.freshet.bench.measure.Workload;
import dev.freshet.servers.FaultyProxy;
import dev.freshet.servers.PostgresServer;
import dev.freshet.servers.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command behind {@code scripts/bench}. */
@Command(
    name = "scripts/bench",
    description = "Times Freshet beside other caches on private servers, and prints Markdown.",
    sortOptions = false)
public final class Bench implements Callable<Integer> {
  private static final String MACHINE =
      "Java %s, %s %s, %d cores."
          .formatted(
              Runtime.version(),
              System.getProperty("os.name"),
              System.getProperty("os.arch"),
              Runtime.getRuntime().availableProcessors());

  private final Map<List<String>, PostgresServer> postgresBySettings = new HashMap<>();

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandSpec spec;

  @Parameters(
      paramLabel = "SCENARIO",
      completionCandidates = Scenarios.class,
      description = "Any of these, or a family such as mixed: ${COMPLETION-CANDIDATES}.")
  List<String> scenarios = List.of();

  @Option(names = "--all", description = "Every scenario, and not only the headline ones.")
  boolean all;

  @Option(names = "--quick", description = "One fork of each, for a first look.")
  boolean quick;

  @Option(
      names = "--contenders",
      paramLabel = "NAME",
      split = ",",
      description = "Any of: ${COMPLETION-CANDIDATES}. Ratios are to the first.")
  List<Contender> contenders = List.of();

  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      split = ",",
      description = "Changes the workload, such as keys, threads, writeShare or valueBytes.")
  Map<String, String> changes = Map.of();

  @Option(
      names = "--forks",
      paramLabel = "N",
      description = "JVMs for every contender (3 for the closest rivals, else 1).")
  @Nullable Integer forks;

  @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Replaces the scenario's.")
  @Nullable Double warmUpSeconds;

  @Option(names = "--measure", paramLabel = "SECONDS", description = "Time measured in a fork (3).")
  double measureSeconds = 3;

  @Option(names = "--chart", paramLabel = "FILE.svg", description = "Draws the throughputs.")
  @Nullable Path chartFile;

  @Option(names = "--profile", paramLabel = "DIR", description = "Saves JFR recordings there.")
  @Nullable Path profiles;

  @Option(names = "--help", usageHelp = true, description = "Shows this help.")
  boolean help;

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Bench()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    if ((forks != null && forks < 1)
        || measureSeconds <= 0
        || (warmUpSeconds != null && warmUpSeconds <= 0)) {
      throw new ParameterException(
          spec.commandLine(), "--forks, --warm-up and --measure must be above 0.");
    }
    List<Scenario> chosen = chosen();
    chosen.forEach(this::workloadOf); // Reports a bad --set before anything has run.
    System.out.println(MACHINE);
    Chart chart = new Chart();
    int failures = 0;
    try {
      for (Scenario scenario : chosen) {
        failures += report(scenario, chart) ? 0 : 1;
      }
    } finally {
      postgresBySettings.values().forEach(PostgresServer::close);
    }
    return failures == 0 ? 0 : 1;
  }

  /** Returns false if the scenario failed, which does not cost the others their run. */
  private boolean report(Scenario scenario, Chart chart) throws IOException {
    Workload workload = workloadOf(scenario);
    Map<String, Object> settings = workload.settings();
    settings.values().removeIf(Boolean.FALSE::equals);
    System.out.printf("%n### %s (`%s`)%n%n`%s`%n%n", scenario.title(), scenario.name(), settings);
    if (workload.virtualThreads() && Runtime.version().feature() < 21) {
      System.out.println("Not run: virtual threads need Java 21 or later. Set JAVA_HOME to one.");
      return true;
    }
    long start = System.nanoTime();
    Table table;
    try {
      table = run(scenario);
    } catch (Exception e) {
      System.out.println("Failed. The cause is on standard error.");
      e.printStackTrace();
      return false;
    }
    System.out.print(table.toMarkdown());
    System.err.printf("%s: took %.0f s%n", scenario.name(), (System.nanoTime() - start) / 1e9);
    chart.add(scenario.title(), table);
    if (chartFile != null) {
      Files.createDirectories(chartFile.toAbsolutePath().resolveSibling(""));
      Files.writeString(chartFile, chart.toSvg(MACHINE));
    }
    return true;
  }

  private Table run(Scenario scenario) throws Exception {
    List<Contender> order = new ArrayList<>();
    if (!contenders.isEmpty() && !scenario.measurement().freshetOnly()) {
      order.addAll(contenders);
    } else {
      order.addAll(scenario.rivals());
      order.addAll(scenario.others());
    }
    Table table = new Table();
    for (int round = 1; !order.isEmpty(); round++) {
      for (Contender contender : order) {
        System.err.printf("%s: %s, fork %d%n", scenario.name(), contender, round);
        table.add(contender, fork(scenario, contender, round));
      }
      int done = round;
      order.removeIf(contender -> forksOf(scenario, contender) == done);
      // Taking turns, in a changing order, spreads a machine's slow spells over all contenders.
      Collections.rotate(order, 1);
    }
    return table;
  }

  private int forksOf(Scenario scenario, Contender contender) {
    if (forks != null) {
      return forks;
    }
    return !quick && scenario.rivals().contains(contender) ? 3 : 1;
  }

  private Map<Metric, Double> fork(Scenario scenario, Contender contender, int round)
      throws Exception {
    Workload workload = workloadOf(scenario);
    String[] redisArguments = scenario.measurement().redisArguments().toArray(String[]::new);
    try (RedisServer redis = RedisServer.start(redisArguments);
        FaultyProxy link = FaultyProxy.to(redis.port())) {
      link.distance(Duration.ofMillis(workload.delayMillis()));
      Trial trial =
          new Trial(
              contender,
              workload,
              workload.delayMillis() == 0 ? redis.uri() : link.route(redis.uri()),
              workload.postgres() ? postgres(scenario).newDatabase() : "",
              Math.round(1000 * (warmUpSeconds == null ? scenario.warmUpSeconds() : warmUpSeconds)),
              Math.round(1000 * measureSeconds),
              jvmOptions(workload, scenario.name() + "-" + contender + "-" + round));
      return Fork.run(scenario.measurement(), trial);
    }
  }

  private List<String> jvmOptions(Workload workload, String forkName) throws IOException {
    String heap = Math.min(workload.keys(), workload.nearSize()) > 100_000 ? "3g" : "1g";
    List<String> options =
        new ArrayList<>(List.of("-Xms" + heap, "-Xmx" + heap, "-XX:+AlwaysPreTouch"));
    if (profiles != null) {
      Path file = Files.createDirectories(profiles).resolve(forkName + ".jfr").toAbsolutePath();
      Collections.addAll(
          options,
          "-XX:StartFlightRecording=settings=profile,filename=" + file,
          "-Xlog:jfr+startup=off",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:+DebugNonSafepoints");
    }
    return options;
  }

  /** One server serves every fork. Without autovacuum, none pays for an earlier one's writes. */
  private PostgresServer postgres(Scenario scenario) {
    List<String> settings = new ArrayList<>(scenario.measurement().postgresSettings());
    settings.add("autovacuum=off");
    return postgresBySettings.computeIfAbsent(
        settings, given -> PostgresServer.start(given.toArray(String[]::new)));
  }

  private List<Scenario> chosen() {
    if (scenarios.isEmpty()) {
      return all ? Scenarios.ALL : Scenarios.HEADLINE;
    }
    return scenarios.stream().flatMap(name -> scenariosNamed(name).stream()).toList();
  }

  /** The scenario with this name, or else the family whose names begin with it. */
  private List<Scenario> scenariosNamed(String name) {
    List<Scenario> found = Scenarios.ALL.stream().filter(s -> s.name().equals(name)).toList();
    if (found.isEmpty()) {
      found = Scenarios.ALL.stream().filter(s -> s.name().startsWith(name + "-")).toList();
    }
    if (found.isEmpty()) {
      throw new ParameterException(
          spec.commandLine(),
          "No scenario is called " + name + ". Choose from " + String.join(", ", new Scenarios()));
    }
    return found;
  }

  private Workload workloadOf(Scenario scenario) {
    try {
      return scenario.workload().with(changes);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), "Bad --set: " + e.getMessage(), e);
    }
  }
}
