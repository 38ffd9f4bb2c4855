package dev.freshet.cli.ops;

import dev.freshet.cli.common.CommandFailure;
import dev.freshet.cli.common.Terminal;
import dev.freshet.cli.ops.Names.Kind;
import dev.freshet.cli.ops.Names.Name;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code freshet watch}. It follows the log as a node does. */
@Command(
    name = "watch",
    header = "Show writes as they happen.",
    description =
        "Prints each key, tag or cache that is written, on any node. A key that"
            + " Redis did not hold may show only as a hash.")
public final class WatchCommand extends StoreCommand {
  private static final long POLL_MILLIS = 100;

  /** Redis announces a name on another connection, a moment after the log has its hash. */
  private static final long NAME_DELAY_MILLIS = 20;

  record Written(String time, String kind, @Nullable String name, String hash) {}

  @Parameters(
      arity = "0..1",
      paramLabel = "CACHE",
      description = "Show only this cache, and no tags or bare hashes.")
  private @Nullable String cache;

  @Option(names = "--count", paramLabel = "N", description = "Exit after this many lines.")
  private long left = Long.MAX_VALUE;

  private Log.Tail position = Log.Tail.MISSING;
  private boolean connected = true;

  @Override
  int run(Store store) throws InterruptedException {
    if (left < 1) {
      throw new IllegalArgumentException("--count is " + left + ". Give at least 1.");
    }
    try (var names = new SeenNames(store, output)) {
      names.listen();
      position = Scratch.logTail(store);
      String unknown = cache == null ? null : Census.doubt(store, cache, redis.namespace(), output);
      if (unknown != null) {
        output.note(unknown);
      }
      if (cache != null && names.areRefused()) {
        throw new CommandFailure(
            CommandFailure.UNAVAILABLE, "Without names, one cache cannot be picked out.");
      }
      output.note("Watching namespace '" + redis.namespace() + "'. Ctrl-C stops.");
      while (left > 0 && !output.isClosed()) {
        Thread.sleep(POLL_MILLIS - NAME_DELAY_MILLIS);
        long[] hashes = pollThroughOutages(store, names);
        String time = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
        Thread.sleep(NAME_DELAY_MILLIS);
        LongStream.of(hashes)
            .filter(hash -> !Key.isClosing(hash))
            .forEach(hash -> show(time, hash, names.of(hash)));
      }
    }
    return ExitCode.OK;
  }

  private long[] pollThroughOutages(Store store, SeenNames names) {
    try {
      names.listen();
      long[] hashes = poll(store);
      if (!connected) {
        output.note("Redis is back.");
      }
      connected = true;
      return hashes;
    } catch (StoreException e) {
      if (e.kind() == StoreException.Kind.MISCONFIGURED) {
        throw e;
      } else if (connected) {
        output.note(Terminal.message(e) + ". Trying again.");
      }
      connected = false;
      return new long[0];
    }
  }

  private long[] poll(Store store) {
    // A sync alone could create the log, with a window that is not the application's.
    Log.Tail end = Scratch.logTail(store);
    if (end.identity() != position.identity()) {
      if (position.identity() != Log.NONE) {
        output.note("Redis has lost the log, so some writes may be missing.");
      }
      position = new Log.Tail(end.identity(), 0, end.window());
    }
    if (end.identity() == Log.NONE) {
      return new long[0];
    }
    // It serves no reads, so it must not make a node that is alone wait for another.
    Log.Page page =
        store.sync(position.readOnlyBy(end.soleReader()), Scratch.token(), end.window());
    if (!page.complete()) {
      output.note("Some writes came too fast to show.");
    }
    position = page.tail();
    return page.hashes();
  }

  private void show(String time, long hash, @Nullable Name name) {
    if (left > 0 && hash != Scratch.KEY.hash() && isWanted(name)) {
      left--;
      String digits = HexFormat.of().toHexDigits(hash);
      var written =
          name == null
              ? new Written(time, "hash", null, digits)
              : new Written(time, name.kind().label(), name.text(), digits);
      String shown = name == null ? digits : name.text();
      output.print(
          written, () -> List.of("%-24s  %-5s  %s".formatted(time, written.kind(), shown)));
    }
  }

  private boolean isWanted(@Nullable Name name) {
    return cache == null
        || (name != null
            && (name.kind() == Kind.ENTRY || name.kind() == Kind.CACHE)
            && Names.caches(cache).contains(name.cache()));
  }
}
