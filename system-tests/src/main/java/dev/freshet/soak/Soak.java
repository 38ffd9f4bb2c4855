package dev.freshet.soak;

import dev.freshet.soak.node.Policy;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The command behind {@code scripts/soak}. */
@Command(
    name = "scripts/soak",
    description =
        "Runs three JVMs on real Redis and PostgreSQL under faults, and checks each read.",
    sortOptions = false)
public final class Soak implements Callable<Integer> {
  enum Topology {
    STANDALONE,
    SENTINEL,
    CLUSTER
  }

  @Parameters(
      arity = "0..1",
      paramLabel = "SECONDS",
      description = "How long faults go on. 60 by default.")
  int seconds = 60;

  @Option(names = "--seed", description = "Fixes the faults and their order. Random by default.")
  long seed = new Random().nextInt(1_000_000);

  @Option(names = "--topology", description = "standalone (the default), sentinel or cluster.")
  Topology topology = Topology.STANDALONE;

  @Option(names = "--policy", description = "freshet (the default), or cache-aside, which fails.")
  Policy policy = Policy.FRESHET;

  @Option(names = "--rate", description = "The most reads a second, in all. No limit by default.")
  int rate = Integer.MAX_VALUE;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  @SuppressWarnings("NullAway.Init") // Set by picocli.
  @Spec
  CommandSpec spec;

  private Soak() {}

  public static void main(String[] arguments) {
    System.exit(command().execute(arguments));
  }

  static CommandLine command() {
    return new CommandLine(new Soak())
        .registerConverter(Policy.class, Soak::policy)
        .setCaseInsensitiveEnumValuesAllowed(true);
  }

  @Override
  public Integer call() throws Exception {
    require(seconds >= 1, "SECONDS must be at least 1.");
    require(rate >= 1_000, "--rate must be at least 1000, or most reads would follow a write.");
    require(
        policy == Policy.FRESHET || topology == Topology.STANDALONE,
        "The cache-aside policy runs on the standalone topology only.");
    try (var run = new Run(this, spec.commandLine().getOut())) {
      return run.execute() ? 0 : 1;
    }
  }

  /** The options that repeat this run. */
  @Override
  public String toString() {
    return "%d --seed %d --topology %s --policy %s%s"
        .formatted(
            seconds,
            seed,
            word(topology),
            word(policy),
            rate == Integer.MAX_VALUE ? "" : " --rate " + rate);
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }

  private static Policy policy(String word) {
    for (Policy policy : Policy.values()) {
      if (word(policy).equals(word)) {
        return policy;
      }
    }
    throw new TypeConversionException("choose freshet or cache-aside");
  }

  private static String word(Enum<?> choice) {
    return choice.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
