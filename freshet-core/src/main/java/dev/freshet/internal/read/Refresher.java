package dev.freshet.internal.read;

import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Lookup.Wanted;
import dev.freshet.internal.read.Request.Found;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;

/**
 * Replaces values that are being read shortly before they expire, by probabilistic early expiry
 * (XFetch): each hit draws a lead time, exponential in units of the load time, and starts a refresh
 * if the value expires within it.
 */
final class Refresher<K, V> {
  /** Added to the load time, for the steps around the load and the other nodes' next look. */
  private static final long OVERHEAD = Duration.ofMillis(20).toNanos();

  /** XFetch alone lets a moderately hot key expire now and then. This much lead is certain. */
  private static final int CERTAIN_UNITS = 2;

  private static final int LONGEST_UNITS = 10;
  private static final int MAX_RUNNING = 1_000;

  private final CacheState<K, V> cache;
  private final Node node;
  private final Filler<K, V> filler;
  private final Set<Key> running = ConcurrentHashMap.newKeySet();

  Refresher(CacheState<K, V> cache, Filler<K, V> filler) {
    this.cache = cache;
    this.node = cache.node;
    this.filler = filler;
  }

  /** How long before its expiry a value may be refreshed at the earliest. */
  static long longestLead(long life, long loadNanos) {
    return Math.min(life / 2, LONGEST_UNITS * (loadNanos + OVERHEAD));
  }

  /** Call on a hit at or after the copy's {@link Copy#refreshFrom}. */
  void consider(K key, Copy<V> copy, Source<K, V> source, long now) {
    if (running.contains(copy.key) || running.size() >= MAX_RUNNING) {
      return;
    }
    double lead = (copy.loadNanos + OVERHEAD) * (CERTAIN_UNITS - Math.log(cache.random()));
    if ((double) (copy.expiresAt - now) > lead) {
      return;
    }
    Request<K, V> request = cache.request(key);
    if (running.add(copy.key)) {
      try {
        node.environment().execute(() -> refresh(request, copy, source));
      } catch (RejectedExecutionException e) {
        running.remove(copy.key); // A later hit tries again, or the value expires as usual.
      }
    }
  }

  private void refresh(Request<K, V> request, Copy<V> due, Source<K, V> source) {
    long pause = OVERHEAD;
    try {
      long now = node.clock().now();
      if (node.link().isTrusted(now)) {
        replace(request, due, source, now);
      }
    } catch (StoreException e) {
      // Reported as an outage.
    } catch (Exception e) {
      pause = Math.max(pause, (due.expiresAt - node.clock().now()) / 2);
      String task = "refresh an entry of cache '" + cache.settings.name() + "'";
      node.reporter().report(new Event.BackgroundFailure(task, e));
    } finally {
      node.environment().schedule(() -> running.remove(due.key), pause);
    }
  }

  private void replace(Request<K, V> request, Copy<V> due, Source<K, V> source, long now) {
    List<Request<K, V>> requests = List.of(request);
    Lookup.inStore(cache, requests, now, Wanted.NONE);
    if (request.found == Found.OLD_VALUE && request.valueToken != due.token) {
      // Another node got there first: bring its value near.
      Lookup.inStore(cache, requests, now, Wanted.UNEXPIRED);
    }
    if (!request.done && request.found != Found.MARKED) {
      filler.leaseAndLoad(requests, source);
      if (request.copy != null) {
        cache.counters.refreshes.increment();
      }
    }
  }
}
