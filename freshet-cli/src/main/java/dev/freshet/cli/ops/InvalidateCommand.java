package dev.freshet.cli.ops;

import dev.freshet.Freshet;
import dev.freshet.cli.common.CommandFailure;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code freshet invalidate}. */
@Command(
    name = "invalidate",
    header = "Invalidate keys, tags or a whole cache.",
    customSynopsis = {
      "freshet invalidate [OPTIONS] CACHE KEY...",
      "       freshet invalidate [OPTIONS] CACHE --all",
      "       freshet invalidate [OPTIONS] --tag TAG"
    },
    description =
        "Run it after the change has committed. Once it has exited with 0, no read that starts"
            + " later, on any node, gets the old value.")
public final class InvalidateCommand extends StoreCommand {
  record Result(@Nullable String cache, List<String> keys, boolean all, List<String> tags) {}

  @Parameters(index = "0", arity = "0..1", paramLabel = "CACHE", description = "The cache's name.")
  private @Nullable String cache;

  @Parameters(
      index = "1..*",
      paramLabel = "KEY",
      description = "A key's text, such as 42, alice or (7,A).")
  private List<String> keys = new ArrayList<>();

  @Option(names = "--all", description = "Every entry of the cache.")
  private boolean all;

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      description = "Every entry with this tag, in any cache. Repeatable.")
  private List<String> tags = new ArrayList<>();

  @Option(
      names = "--allow-unknown",
      description = "Exit with 0 even if Redis holds nothing of the cache, as when it is cold.")
  private boolean allowUnknown;

  @Override
  int run(Store store) throws InterruptedException {
    List<Key> targets = targets();
    // Asked first, since the invalidation may remove the last sign of the cache.
    String unknown =
        cache == null || allowUnknown
            ? null
            : Census.doubt(store, cache, redis.namespace(), output);
    // Delivered regardless: a node may have near copies of what Redis has evicted.
    try (Freshet node = redis.patientNode().build()) {
      node.deliver(targets);
    } catch (StoreException e) {
      throw new CommandFailure(
          CommandFailure.UNAVAILABLE,
          "Old values may remain, so run this again. " + e.getMessage());
    }
    if (unknown != null) {
      throw new CommandFailure(
          CommandFailure.NEGATIVE, unknown + " If it is only cold, add --allow-unknown.");
    }
    output.print(new Result(cache, keys, all, tags), () -> List.of(summary()));
    return ExitCode.OK;
  }

  private List<Key> targets() {
    boolean complete =
        cache == null ? !all && !tags.isEmpty() : all == keys.isEmpty() && tags.isEmpty();
    if (!complete) {
      throw new IllegalArgumentException(
          "Say what to invalidate, in one of these ways: CACHE KEY..., CACHE --all, or --tag TAG.");
    }
    String name = cache;
    if (name == null) {
      return tags.stream().flatMap(tag -> Names.tags(tag).stream()).toList();
    }
    return all
        ? Names.wholeCache(name)
        : keys.stream().flatMap(key -> Names.entries(name, key).stream()).toList();
  }

  private String summary() {
    if (cache == null) {
      return "Invalidated every entry tagged " + String.join(" or ", tags) + ".";
    }
    String which = keys.size() == 1 ? "key " + keys.get(0) : keys.size() + " keys";
    return "Invalidated %s of cache '%s'.".formatted(all ? "all" : which, cache);
  }
}
