package dev.freshet.bench;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.bench.contender.Contender;
import dev.freshet.bench.measure.Fork;
import dev.freshet.bench.measure.Metric;
import dev.freshet.bench.measure.Trial;
import dev.freshet.bench.measure.Workload;
import dev.freshet.servers.PostgresServer;
import dev.freshet.servers.RedisServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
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
  private static final List<String> HEAP = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");
  private static final ObjectMapper MAPPER = new ObjectMapper();

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandSpec spec;

  @Parameters(
      paramLabel = "SCENARIO",
      completionCandidates = Scenarios.class,
      description = "Any of: ${COMPLETION-CANDIDATES}. All of them by default.")
  List<String> scenarios = List.of();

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
      description = "Changes keys, nearSize, zipf, nodes, threads, writeShare or postgres.")
  Map<String, String> changes = Map.of();

  @Option(
      names = "--forks",
      paramLabel = "N",
      description = "JVMs for every contender (3 for the closest rivals, else 1).")
  @Nullable Integer forks;

  @Option(names = "--warm-up", paramLabel = "SECONDS", description = "Replaces the scenario's.")
  @Nullable Double warmUpSeconds;

  @Option(names = "--measure", paramLabel = "SECONDS", description = "Time measured in a fork (2).")
  double measureSeconds = 2;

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
    List<Scenario> chosen =
        scenarios.isEmpty() ? Scenarios.ALL : scenarios.stream().map(this::scenarioNamed).toList();
    chosen.forEach(this::workloadOf); // Reports a bad --set before anything has run.
    System.out.printf(
        "Java %s, %s %s, %d cores.%n",
        Runtime.version(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors());
    for (Scenario scenario : chosen) {
      String table = run(scenario).toMarkdown();
      System.out.printf(
          "%n### %s (`%s`)%n%n`%s`%n%n%s",
          scenario.title(), scenario.name(), settingsOf(workloadOf(scenario)), table);
    }
    return 0;
  }

  private Table run(Scenario scenario) throws Exception {
    List<Contender> order = new ArrayList<>(contenders);
    if (contenders.isEmpty()) {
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
    String[] settings = scenario.measurement().postgresSettings().toArray(String[]::new);
    try (RedisServer redis = RedisServer.start(redisArguments);
        PostgresServer postgres = workload.postgres() ? PostgresServer.start(settings) : null) {
      Trial trial =
          new Trial(
              contender,
              workload,
              redis.uri(),
              postgres == null ? "" : postgres.newDatabase(),
              Math.round(1000 * (warmUpSeconds == null ? scenario.warmUpSeconds() : warmUpSeconds)),
              Math.round(1000 * measureSeconds),
              jvmOptions(scenario.name() + "-" + contender + "-" + round));
      return Fork.run(scenario.measurement(), trial);
    }
  }

  private List<String> jvmOptions(String forkName) throws IOException {
    List<String> options = new ArrayList<>(HEAP);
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

  private Scenario scenarioNamed(String name) {
    String refusal =
        "No scenario is called " + name + ". Choose from " + String.join(", ", new Scenarios());
    return Scenarios.ALL.stream()
        .filter(scenario -> scenario.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new ParameterException(spec.commandLine(), refusal));
  }

  private Workload workloadOf(Scenario scenario) {
    Map<String, Object> settings = settingsOf(scenario.workload());
    if (!settings.keySet().containsAll(changes.keySet())) {
      throw new ParameterException(spec.commandLine(), "--set knows only " + settings.keySet());
    }
    settings.putAll(changes);
    try {
      return MAPPER.convertValue(settings, Workload.class);
    } catch (IllegalArgumentException e) {
      throw new ParameterException(spec.commandLine(), "Bad --set: " + e.getMessage(), e);
    }
  }

  private static Map<String, Object> settingsOf(Workload workload) {
    return MAPPER.convertValue(workload, new TypeReference<TreeMap<String, Object>>() {});
  }
}
