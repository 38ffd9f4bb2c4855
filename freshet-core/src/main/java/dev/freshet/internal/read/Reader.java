package dev.freshet.internal.read;

import dev.freshet.internal.key.KeyFormat;
import dev.freshet.internal.node.Link;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.value.ValueFormat;
import dev.freshet.monitor.CacheStats;
import dev.freshet.spi.Key;
import dev.freshet.spi.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The reads of one cache. A read stops at the first of these that gives it a value:
 *
 * <ol>
 *   <li>the near tier, if a recent sync shows no write to the {@link Copy};
 *   <li>the store, through a {@link Lookup};
 *   <li>another thread's load, through {@link Flights};
 *   <li>another node's load or its own, through the {@link Filler}.
 * </ol>
 */
public final class Reader<K, V> {
  /** What {@link #nearHit} returns when the read has to go further. */
  public static final Object MISS = new Object();

  final CacheState<K, V> cache;
  private final Node node;
  private final Link link;

  private final Finder<K, V> finder;
  private final Filler<K, V> filler;
  private final Flights<K, V> flights;
  private final Refresher<K, V> refresher;

  public Reader(Reads reads, Settings<K, V> settings, KeyFormat<K> keys, ValueFormat<V> values) {
    this.cache = new CacheState<>(reads, settings, keys, values);
    this.node = reads.node;
    this.link = node.link();

    this.finder = new Finder<>(cache);
    this.filler = new Filler<>(cache);
    this.flights = new Flights<>(cache, filler);
    this.refresher = new Refresher<>(cache, filler);
  }

  /**
   * The usual read, without blocking or allocating: the value, null for an absent row, or {@link
   * #MISS}.
   *
   * @param own the cache's own loader, which alone is fit to run in the background
   */
  public @Nullable Object nearHit(K key, @Nullable Source<K, V> own) {
    Object nearKey = cache.nearKey(key);
    Copy<V> copy = cache.near.peek(nearKey);
    if (copy == null) {
      return MISS;
    }
    long now = node.clock().now();
    if (!link.isTrusted(now) || !cache.isHit(copy, now) || !cache.reads.thread().takesPlainHits()) {
      return MISS;
    }
    V value = copy.shared;
    if (value == null && copy.frozen != null) {
      value = cache.values.copy(copy.frozen);
      if (value == null) {
        return MISS;
      }
    }
    cache.near.used(nearKey, copy, now);
    cache.counters.nearHits.increment();
    refreshIfDue(key, copy, own, now);
    return value;
  }

  public @Nullable V get(K key, Source<K, V> source, @Nullable Source<K, V> own) {
    Request<K, V> request = cache.request(key);
    read(List.of(request), source, own, false);
    return request.value;
  }

  public @Nullable V getUncached(K key, Source<K, V> source) {
    Request<K, V> request = cache.request(key);
    read(List.of(request), source, null, true);
    return request.value;
  }

  public Map<K, V> getAll(
      Collection<? extends K> keys, Source<K, V> source, @Nullable Source<K, V> own) {
    List<Request<K, V>> requests = new ArrayList<>(keys.size());
    for (K key : keys) {
      requests.add(cache.request(key));
    }
    read(Request.distinct(requests), source, own, false);
    Map<K, V> values = new LinkedHashMap<>(2 * requests.size());
    for (Request<K, V> request : requests) {
      V value = request.first.value;
      if (value != null) {
        values.put(request.key, value);
      }
    }
    return Collections.unmodifiableMap(values);
  }

  /** Resolves those of other threads' reads that either tier has a value for. */
  void findEach(List<Request<K, V>> requests, @Nullable Source<K, V> own) {
    long start = node.clock().now();
    if (!cache.settings.caches() || !link.isTrusted(start)) {
      return;
    }
    finder.findNear(requests, start);
    List<Request<K, V>> far = Request.open(requests);
    finder.findInStore(Request.distinct(far), start);
    for (Request<K, V> request : far) {
      Copy<V> copy = request.first.copy;
      if (copy != null && (request.done || cache.handOut(request, copy.frozen, copy))) {
        cache.counters.storeHits.increment();
      }
    }
    refreshIfDue(requests, own, start);
  }

  private void read(
      List<Request<K, V>> requests,
      Source<K, V> source,
      @Nullable Source<K, V> own,
      boolean uncached) {
    node.requireOpen();
    long start = node.clock().now();
    ReadingThread thread = cache.reads.thread();
    boolean bypass = uncached || !cache.settings.caches() || thread.caller.hasWritten();
    List<Request<K, V>> far = requests;
    boolean fetchesInFlight = false;
    try {
      if (!bypass && link.isTrusted(start)) {
        boolean hadCopy = finder.findNear(requests, start);
        far = Request.open(requests);
        // A key that has just lost its copy is in demand, so its readers share the fetch as well.
        fetchesInFlight = hadCopy && requests.size() == 1 && cache.settings.loadTimeout().isZero();
        if (!fetchesInFlight) {
          finder.findInStore(far, start);
        }
      }
      if (!fetchesInFlight) {
        cache.counters.count(far);
      }
      for (List<Request<K, V>> part : source.split(Request.open(far))) {
        load(part, source, start, bypass);
      }
      refreshIfDue(requests, own, start);
    } finally {
      if (fetchesInFlight) {
        cache.counters.count(far);
      }
      // Also after a failure: the outer loader may catch it and build its value from a fallback.
      Load outer = thread.load;
      if (outer != null) {
        requests.forEach(request -> outer.dependOn(request.done ? request.copy : null));
      }
    }
  }

  private void refreshIfDue(List<Request<K, V>> requests, @Nullable Source<K, V> own, long now) {
    for (Request<K, V> request : requests) {
      if (request.copy != null) {
        refreshIfDue(request.key, request.copy, own, now);
      }
    }
  }

  private void refreshIfDue(K key, Copy<V> copy, @Nullable Source<K, V> own, long now) {
    if (now >= copy.refreshFrom && own != null && cache.settings.refreshAhead()) {
      refresher.consider(key, copy, own, now);
    }
  }

  private void load(List<Request<K, V>> misses, Source<K, V> source, long start, boolean bypass) {
    ReadingThread thread = cache.reads.thread();
    try {
      if (thread.load != null) {
        loadWhatThisThreadIsLoading(misses, source, thread.load);
      }
      List<Request<K, V>> open = Request.open(misses);
      if (bypass) {
        filler.loadUnstored(open, source, Audience.nobody());
      } else if (thread.caller.isPlain()) {
        flights.resolve(open, source, start);
      } else {
        // Not shared: others must neither see this transaction's snapshot nor wait for its locks.
        filler.fill(open, source, start, Audience.nobody());
      }
    } catch (Exception e) {
      if (bypass
          || Failures.isInterruption(e)
          || !finder.serveExpired(Request.open(misses), start)) {
        throw e;
      }
    }
  }

  /** A key may need another from its own batch, but never itself. */
  private void loadWhatThisThreadIsLoading(
      List<Request<K, V>> misses, Source<K, V> source, Load current) {
    for (Request<K, V> miss : misses) {
      Load earlier = current.loading(miss.name);
      if (earlier != null && earlier.keys.size() == 1) {
        throw new IllegalStateException(
            "Loading %s needs its own value: its loader reads it, directly or through other loaders."
                    .formatted(miss.name)
                + " Break the cycle by reading the database there.");
      } else if (earlier != null) {
        filler.loadUnstored(List.of(miss), source, Audience.nobody());
      }
    }
  }

  /** For a framework that does its own loading and putting. */
  public ByHand<K, V> byHand() {
    return new ByHand<>(cache, finder, filler);
  }

  /** Fills this cache ahead of its readers. */
  public Warmer<K, V> warmer(Source<K, V> source) {
    return new Warmer<>(cache, filler, source);
  }

  /** Compares this cache with its source. */
  public Probe<K, V> probe(Source<K, V> source) {
    return new Probe<>(cache, filler, source);
  }

  /** Keeps lower versions of the key's row from being stored, if the store can be told. */
  public void announceVersion(K key, long version) {
    try {
      VersionFloor.raise(cache, cache.name(key), version);
    } catch (StoreException e) {
      // The invalidation that goes with it is owed as usual.
    }
  }

  public Key name(K key) {
    return cache.name(key);
  }

  public Key wideTag() {
    return cache.wideTag;
  }

  public void removeExpired() {
    cache.near.removeExpired(node.clock().now());
  }

  /** Checks each near copy against the log, so that its next check need not look as far back. */
  public void reviewCopies() {
    cache.near.iterator().forEachRemaining(copy -> copy.isUntouched(node.log()));
  }

  public CacheStats stats() {
    return cache.counters.snapshot(cache.near.size());
  }
}
