package dev.freshet.internal.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** One cache's copies in process memory. Whether a copy may be served is for the copy to say. */
final class NearTier<V> {
  private static final int BYTES_PER_ENTRY = 320;
  private static final int BYTES_PER_STAMP = 120;

  /** A decoded object graph, against its encoded size. */
  private static final int EXPANSION = 3;

  /** Keeps the weight of an entry within an int, whatever the bounds. */
  private static final int BYTES_PER_UNIT = 64;

  /** Telling Caffeine of every hit would cost more than all the rest of a hit. */
  private static final long CROWDED_INTERVAL = Duration.ofMillis(50).toNanos();

  /** While nothing is being evicted, what it learns hardly matters. */
  private static final long ROOMY_INTERVAL = Duration.ofSeconds(10).toNanos();

  private final @Nullable Cache<Object, Copy<V>> copies;

  /** The least time between two reports of hits on one copy. */
  private volatile long useInterval = ROOMY_INTERVAL;

  NearTier(long maxEntries, long maxBytes) {
    if (maxEntries == 0) {
      copies = null;
      return;
    }
    // Caffeine has one bound. No entry weighs less than its share of the bytes, which gives both.
    long units = Math.min(maxBytes / BYTES_PER_UNIT, Integer.MAX_VALUE);
    int lightest = (int) Math.max(1, units / maxEntries);
    copies =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(Math.min(units, lightest * maxEntries))
            .<Object, Copy<V>>weigher((key, copy) -> Math.max(lightest, units(copy)))
            .evictionListener((key, copy, cause) -> useInterval = CROWDED_INTERVAL)
            .build();
  }

  private static int units(Copy<?> copy) {
    long size = copy.frozen == null ? 0 : copy.frozen.size();
    long value = copy.shared == null ? size : EXPANSION * size;
    long bytes = BYTES_PER_ENTRY + (long) BYTES_PER_STAMP * copy.stamps.size() + value;
    return (int) (bytes / BYTES_PER_UNIT);
  }

  @Nullable Copy<V> get(Object key) {
    return copies == null ? null : copies.getIfPresent(key);
  }

  /** Like {@link #get}, but unseen by the eviction policy until {@link #used} is called. */
  @Nullable Copy<V> peek(Object key) {
    return copies == null ? null : copies.policy().getIfPresentQuietly(key);
  }

  /** Tells the eviction policy of a hit, unless it has just heard of one on this copy. */
  void used(Object key, Copy<V> copy, long now) {
    if (now - copy.usedAt >= useInterval) {
      copy.usedAt = now;
      get(key);
    }
  }

  void put(Object key, Copy<V> copy) {
    if (copies != null) {
      copies.put(key, copy);
    }
  }

  /** Frees the memory of copies that expired and were never asked for again. */
  void removeExpired(long now) {
    useInterval = ROOMY_INTERVAL;
    if (copies != null) {
      copies.asMap().values().removeIf(copy -> now >= copy.expiresAt);
    }
  }

  /** Unseen by the eviction policy, and safe to hold while the tier changes. */
  Iterator<Copy<V>> iterator() {
    return copies == null ? Collections.emptyIterator() : copies.asMap().values().iterator();
  }

  long size() {
    return copies == null ? 0 : copies.estimatedSize();
  }
}
