package dev.freshet.cli.races;

import dev.freshet.testkit.races.Explorer;
import dev.freshet.testkit.races.KnownPolicy;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code freshet races [POLICY]}. */
@Command(
    name = "races",
    description =
        "Explores cache write policies under concurrency and faults, and shows which go stale.")
public final class RacesCommand implements Runnable {
  private static final List<KnownPolicy> POLICIES = List.of(KnownPolicy.values());
  private static final List<Format> FORMATS =
      List.of(new TextFormat(), new MermaidFormat(), new HtmlFormat());

  @Spec
  @SuppressWarnings("NullAway.Init") // Set by picocli.
  private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "POLICY",
      completionCandidates = PolicyIds.class,
      description =
          "Print this policy's timelines in place of the table: ${COMPLETION-CANDIDATES}.")
  @Nullable String policy;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "text (the default), mermaid or html.")
  String format = "text";

  @Option(
      names = "--stall",
      paramLabel = "MILLIS",
      description =
          "How long a stall, a replica's lag and a cut link last (default: ${DEFAULT-VALUE}).")
  int stallMillis = (int) new Explorer().stall().toMillis();

  RacesCommand() {}

  @Override
  public void run() {
    Format chosen = choose("format", format, FORMATS, Format::id);
    KnownPolicy only = policy == null ? null : choose("policy", policy, POLICIES, KnownPolicy::id);
    Explorer explorer = explorer();
    // The simulated nodes would log each simulated outage.
    System.setProperty("org.slf4j.simpleLogger.log.dev.freshet", "off");

    PrintWriter out = spec.commandLine().getOut();
    out.print(
        only == null
            ? chosen.table(Report.of(explorer, POLICIES))
            : chosen.timelines(Report.of(explorer, List.of(only)), only));
    out.flush();
  }

  private Explorer explorer() {
    try {
      return new Explorer(Duration.ofMillis(stallMillis));
    } catch (IllegalArgumentException e) {
      throw new ParameterException(
          spec.commandLine(), "--stall must be from 1 to 15000 milliseconds", e);
    }
  }

  private <T> T choose(String kind, String given, List<T> options, Function<T, String> id) {
    List<String> ids = options.stream().map(id).toList();
    if (!ids.contains(given)) {
      throw new ParameterException(
          spec.commandLine(),
          "There is no %s '%s'. Choose from %s".formatted(kind, given, String.join(", ", ids)));
    }
    return options.get(ids.indexOf(given));
  }

  static final class PolicyIds implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return POLICIES.stream().map(KnownPolicy::id).iterator();
    }
  }
}
