package dev.freshet.internal.read;

import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Lookup.Wanted;
import dev.freshet.internal.value.UncacheableException;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Compares what this node would serve with what the loader returns, and stores nothing. For one
 * thread at a time. Its methods throw what the loader throws, or a {@code StoreException}.
 */
public final class Probe<K, V> {
  /** An entry that differed from its row, and that no write reached during the comparison. */
  public record Mismatch(Key name, long token, Duration age, Set<String> fields) {}

  private record Reloaded<V>(@Nullable V value) {}

  private final CacheState<K, V> cache;
  private final Node node;
  private final Filler<K, V> filler;
  private final Source<K, V> source;

  Probe(CacheState<K, V> cache, Filler<K, V> filler, Source<K, V> source) {
    this.cache = cache;
    this.node = cache.node;
    this.filler = filler;
    this.source = source;
  }

  /** The next of the keys that have been read on this node, in turn, or null if there is none. */
  public @Nullable K nextKey() {
    return cache.samples.next(node.clock().now());
  }

  public Key name(K key) {
    return cache.name(key);
  }

  /** Returns null unless the key has an entry that differs from its row. */
  public @Nullable Mismatch compare(K key) {
    return compare(key, null);
  }

  /**
   * Returns what is left of an earlier mismatch: the fields of the same entry that still differ,
   * but for those that the loader fills differently every time, such as the time of the load.
   */
  public @Nullable Mismatch confirm(K key, Mismatch earlier) {
    return compare(key, earlier);
  }

  private @Nullable Mismatch compare(K key, @Nullable Mismatch earlier) {
    Request<K, V> cached = cache.request(key);
    Copy<V> copy = serve(cached);
    if (copy == null || (earlier != null && earlier.token() != copy.token)) {
      return null;
    }
    Reloaded<V> row = reload(cached.again(), copy);
    if (row == null || isBehind(row.value(), cached.value)) {
      return null;
    }
    try {
      Set<String> fields = new TreeSet<>(cache.values.differences(cached.value, row.value()));
      cache.counters.audits.increment();
      if (earlier != null && !fields.isEmpty()) {
        Reloaded<V> again = reload(cached.again(), copy);
        if (again == null) {
          return null;
        }
        fields.retainAll(earlier.fields());
        fields.removeAll(cache.values.differences(row.value(), again.value()));
      }
      return fields.isEmpty() || !isStillServed(cached.again(), copy)
          ? null
          : new Mismatch(copy.key, copy.token, age(copy), fields);
    } catch (UncacheableException e) {
      return null; // Too large or too deep to judge.
    }
  }

  /** Counts and announces a mismatch that has been confirmed. */
  public void report(Mismatch stale) {
    cache.counters.staleFound.increment();
    node.reporter()
        .report(
            new Event.StaleEntry(
                cache.settings.name(),
                cache.keyText(stale.name()),
                stale.age(),
                List.copyOf(stale.fields())));
  }

  /** The near copy comes first, as for a read: it may outlive its entry in the store. */
  private @Nullable Copy<V> serve(Request<K, V> request) {
    long now = node.clock().now();
    Copy<V> near = cache.near.peek(request.nearKey);
    if (near == null
        || !cache.isCurrent(near, now, false)
        || !cache.handOut(request, near.frozen, near)) {
      Lookup.inStore(cache, List.of(request), now, Wanted.UNEXPIRED);
    }
    return request.copy;
  }

  private boolean isStillServed(Request<K, V> request, Copy<V> before) {
    // A sync of its own, since maxStaleness lets reads rely on one from before the load.
    node.log().syncNow();
    Copy<V> after = serve(request);
    return after != null
        && after.token == before.token
        && node.link().isTrusted(node.clock().now());
  }

  /**
   * Returns null if the loader's own cached inputs are not the ones that the copy was made from.
   */
  private @Nullable Reloaded<V> reload(Request<K, V> request, Copy<V> copy) {
    var loads = new Load[1];
    Source<K, V> observed =
        keys -> {
          loads[0] = cache.reads.thread().load;
          return source.load(keys);
        };
    filler.loadUnstored(List.of(request), observed, Audience.nobody());
    Load load = loads[0];
    boolean sameInputs =
        !load.untraceable
            && copy.stamps.stream()
                .allMatch(s -> load.read.getOrDefault(s.key(), s.token()) == s.token());
    return sameInputs ? new Reloaded<>(request.value) : null;
  }

  /** A source that lags may return an older row than the cached one. */
  private boolean isBehind(@Nullable V row, @Nullable V cached) {
    ToLongFunction<? super V> version = cache.settings.version();
    return version != null
        && row != null
        && cached != null
        && version.applyAsLong(row) < version.applyAsLong(cached);
  }

  /** A node that does not audit stores no life, and then the TTL has to stand in for it. */
  private Duration age(Copy<V> copy) {
    Duration ttl = copy.frozen == null ? cache.settings.absentTtl() : cache.settings.ttl();
    long life = copy.life != 0 ? copy.life : ttl.toNanos();
    return Duration.ofNanos(Math.max(0, life - (copy.expiresAt - node.clock().now())));
  }
}
