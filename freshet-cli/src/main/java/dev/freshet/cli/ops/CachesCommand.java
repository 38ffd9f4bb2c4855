package dev.freshet.cli.ops;

import dev.freshet.cli.common.Output;
import dev.freshet.spi.Store;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code freshet caches}. */
@Command(
    name = "caches",
    header = "List the caches in Redis.",
    description = "Scans each primary, and shows how many keys each cache has and one of them.")
public final class CachesCommand extends StoreCommand {
  record Result(String namespace, Collection<Census.Count> caches, long tags) {}

  @Option(
      names = "--rate",
      paramLabel = "KEYS",
      description = "How many keys to scan in a second. ${DEFAULT-VALUE} by default.")
  private int rate = Census.DEFAULT_RATE;

  @Override
  int run(Store store) throws InterruptedException {
    if (rate < 1) {
      throw new IllegalArgumentException("--rate is " + rate + ". Give at least 1.");
    }
    Census census = Census.take(store, rate, Long.MAX_VALUE, output);
    var result = new Result(redis.namespace(), census.caches.values(), census.tags);
    output.print(result, () -> text(result));
    return ExitCode.OK;
  }

  private static List<String> text(Result result) {
    if (result.caches().isEmpty()) {
      return List.of("Nothing is cached in namespace '" + result.namespace() + "'.");
    }
    List<List<?>> rows = new ArrayList<>(List.of(List.of("CACHE", "KEYS", "FOR EXAMPLE")));
    for (Census.Count cache : result.caches()) {
      rows.add(List.of(cache.name(), cache.keys(), Objects.toString(cache.example(), "")));
    }
    List<String> lines = Output.table(rows);
    lines.add("Tags: " + result.tags());
    return lines;
  }
}
