package dev.freshet.cli.ops;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.freshet.cli.common.CommandFailure;
import dev.freshet.cli.common.Output;
import dev.freshet.cli.ops.Names.Kind;
import dev.freshet.cli.ops.Names.Name;
import dev.freshet.redis.RedisConsole;
import dev.freshet.redis.RedisConsole.Page;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts a namespace's keys by cache, with a paced SCAN of each primary in turn. */
final class Census {
  static final int DEFAULT_RATE = 100_000;

  private static final int PAGE = 1_000;
  private static final int MAX_CACHES = 100_000;

  /** How far the search for a cache goes that has shown no other sign of life. */
  private static final int GLANCE = 100_000;

  private static final int MOST_SUGGESTED = 10;
  private static final long SECOND = SECONDS.toNanos(1);

  /** One cache's keys in Redis, among them entries that a tag has invalidated. */
  record Count(String name, long keys, @Nullable String example) {
    Count plus(Count other) {
      return new Count(name, keys + other.keys, example != null ? example : other.example);
    }
  }

  final SortedMap<String, Count> caches = new TreeMap<>();
  long tags;

  private Census() {}

  /** Stops after looking at about {@code limit} keys, of any namespace. */
  static Census take(Store store, int keysPerSecond, long limit, Output progress)
      throws InterruptedException {
    var census = new Census();
    int pageSize = Math.min(PAGE, keysPerSecond);
    long seen = 0;
    long reportedAt = System.nanoTime();
    for (RedisConsole.Server server : new RedisConsole(store).primaries()) {
      Page page = null;
      while (seen < limit && (page == null || !page.isLast())) {
        long start = System.nanoTime();
        page = server.scan(page == null ? Page.START : page.cursor(), pageSize);
        page.keys().forEach(census::add);
        seen += pageSize;
        if (start - reportedAt >= SECOND) {
          progress.note("Scanning %s: about %d keys so far".formatted(server.address(), seen));
          reportedAt = start;
        }
        if (!page.isLast()) {
          NANOSECONDS.sleep(start + pageSize * SECOND / keysPerSecond - System.nanoTime());
        }
      }
    }
    return census;
  }

  private void add(Key key) {
    Name name = Names.of(key);
    if (name.kind() == Kind.TAG) {
      tags++;
    } else if (name.kind() == Kind.ENTRY) {
      caches.merge(name.cache(), new Count(name.cache(), 1, name.key()), Count::plus);
    } else if (name.kind() == Kind.CACHE) {
      caches.putIfAbsent(name.cache(), new Count(name.cache(), 0, null));
    }
    if (caches.size() > MAX_CACHES) {
      throw new CommandFailure(
          CommandFailure.NEGATIVE,
          "There are over %d caches. Does another application use this namespace as its prefix?"
              .formatted(MAX_CACHES));
    }
  }

  /** Returns one line if Redis shows no sign of the cache, and otherwise null. */
  static @Nullable String doubt(Store store, String cache, String namespace, Output progress)
      throws InterruptedException {
    if (Names.wholeCache(cache).stream().anyMatch(new RedisConsole(store)::holds)) {
      return null;
    }
    String unknown = "Redis holds no cache '%s' in namespace '%s'.".formatted(cache, namespace);
    List<String> known;
    try {
      known = List.copyOf(take(store, DEFAULT_RATE, GLANCE, progress).caches.keySet());
    } catch (StoreException e) {
      return unknown + " Check the name and --namespace."; // This user may not scan.
    }
    if (!Collections.disjoint(known, Names.caches(cache))) {
      return null;
    } else if (known.isEmpty()) {
      return unknown + " Check --redis and --namespace.";
    }
    return known.size() > MOST_SUGGESTED
        ? unknown + " List the names with 'freshet caches'."
        : unknown + " It has: " + String.join(", ", known) + ".";
  }
}
