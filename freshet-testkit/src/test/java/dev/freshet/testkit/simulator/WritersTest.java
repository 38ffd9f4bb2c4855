package dev.freshet.testkit.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.simulator.WriterRun.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Write-through, write-behind and counters. {@code -Dfreshet.seeds=N} runs more of each. */
class WritersTest {
  private static final long SEEDS = Long.getLong("freshet.seeds", 500);

  enum Broken {
    CACHES_THE_WRITTEN_VALUE(
        Kind.THROUGH,
        "ThroughStrategy",
        "through.write(",
        "new WriteThrough<>(parts.freshet().node, parts.freshet().transactions,"
            + " parts.freshet().reads, parts.reader().warmer(missed -> changes.puts()), \"\").write("),
    NO_DEADLINE(
        Kind.BEHIND_FENCED,
        "internal/behind/Enqueuer",
        "deadline, invalidate);",
        "last == null ? 0 : 1L << 53, invalidate);"),
    NO_HOLD(Kind.BEHIND, "internal/behind/Round", "terms.hold()", "Duration.ZERO"),
    TRUSTS_AN_OLD_SNAPSHOT(
        Kind.BEHIND_FENCED, "internal/behind/Snapshots", "view != null &&", "false &&"),
    DISSOLVES_A_BATCH_OF_DELTAS(
        Kind.COUNTER, "internal/behind/Round", "terms.exactlyOnce(),", "false,");

    final Kind kind;
    final String file;
    final String intact;
    final String broken;

    Broken(Kind kind, String file, String intact, String broken) {
      this.kind = kind;
      this.file = file;
      this.intact = intact;
      this.broken = broken;
    }
  }

  @ParameterizedTest
  @EnumSource
  void noReadIsStaleAndTheDatabaseEndsWithEveryAcknowledgedWrite(Kind kind) {
    List<WriterRun.Result> results =
        LongStream.range(0, SEEDS).mapToObj(seed -> WriterRun.of(kind, seed)).toList();
    for (int seed = 0; seed < SEEDS; seed++) {
      assertThat(results.get(seed).violation()).as("seed %d", seed).isEmpty();
    }

    assertThat(results.stream().mapToLong(WriterRun.Result::reads).sum()).isGreaterThan(8 * SEEDS);
    if (kind == Kind.BEHIND_FENCED || kind == Kind.COUNTER) {
      assertThat(results).anyMatch(run -> run.inDoubt() > 0).anyMatch(run -> run.shutFences() > 0);
    }
  }

  @ParameterizedTest
  @EnumSource
  void breakingARuleIsNoticed(Broken rule, @TempDir Path directory) throws Exception {
    @SuppressWarnings("unchecked") // It is a Search, from another class loader.
    var search =
        (UnaryOperator<String>)
            new PatchedFreshet(rule, rule.file, rule.intact, rule.broken, directory)
                .loadClass(Search.class.getName())
                .getConstructor()
                .newInstance();
    String violation = search.apply(rule.kind.name());
    System.out.println(rule + ": " + violation);

    assertThat(violation)
        .containsAnyOf(
            "which is older than", "or has it twice", "no adds make up", "database differ");
  }

  /** Finds a kind's first violation. Public, since it is made from another class loader. */
  public static final class Search implements UnaryOperator<String> {
    @Override
    public String apply(String kind) {
      return LongStream.range(0, 10_000)
          .mapToObj(
              seed ->
                  WriterRun.of(Kind.valueOf(kind), seed)
                      .violation()
                      .map(v -> "seed " + seed + ": " + v))
          .flatMap(Optional::stream)
          .findFirst()
          .orElse("No violation.");
    }
  }
}
