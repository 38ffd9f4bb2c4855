package dev.freshet.internal.read;

import dev.freshet.internal.node.Node;
import dev.freshet.internal.value.Frozen;
import dev.freshet.internal.value.UncacheableException;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call of a loader, and the storing of those of its values that may be stored. */
final class Loading<K, V> {
  private static final byte[] NO_BYTES = {};

  /** A value that is fit to store, if its stamps turn out to be. */
  private record Draft<V>(@Nullable Frozen<V> frozen, long life, long guard) {}

  private final CacheState<K, V> cache;
  private final Node node;
  private final Settings<K, V> settings;
  private final Map<Request<K, V>, Long> guards;
  private final Audience<K, V> audience;
  private final ReadingThread thread;
  private final Stamping<K, V> stamping;

  private final List<Request<K, V>> stored = new ArrayList<>();
  private long loadNanos;

  /** Only requests with a guard, the token that their entry must still have, can be stored. */
  Loading(CacheState<K, V> cache, Map<Request<K, V>, Long> guards, Audience<K, V> audience) {
    this.cache = cache;
    this.node = cache.node;
    this.settings = cache.settings;
    this.guards = guards;
    this.audience = audience;
    this.thread = cache.reads.thread();
    this.stamping = new Stamping<>(cache);
  }

  List<Request<K, V>> stored() {
    return stored;
  }

  boolean sawLateTags() {
    return stamping.sawLateTags();
  }

  void run(List<Request<K, V>> requests, Source<K, V> source) {
    Set<Key> names = new LinkedHashSet<>();
    requests.forEach(request -> names.add(request.name));
    var load = new Load(thread.load, names);
    if (!guards.isEmpty()) {
      stamping.beforeLoad(guards.keySet(), thread.caller.oldestView());
    }
    long uncommittedSeen = thread.caller.uncommittedSeen();
    Map<? extends K, ? extends @Nullable V> values = callLoader(requests, source, load);
    // The loader itself may have written, and then its values are not everybody's.
    boolean secret =
        load.vetoed
            || thread.caller.hasWritten()
            || thread.caller.uncommittedSeen() != uncommittedSeen;

    Map<Request<K, V>, Draft<V>> drafts = new LinkedHashMap<>();
    Map<Request<K, V>, Flight.Result<V>> results = new LinkedHashMap<>();
    for (Request<K, V> request : requests) {
      request.resolve(values.get(request.key), null);
      boolean storable = guards.containsKey(request) && !load.untraceable;
      boolean withheld = secret || (load.absenceVetoed && request.value == null);
      Flight.Result<V> result =
          !withheld && (storable || audience.wants(request)) ? freeze(request) : unshared(request);
      results.put(request, result);
      if (storable && result instanceof Flight.Loaded<V> loaded) {
        draft(request, loaded.frozen(), load, drafts);
      }
    }
    List<Store.Fill> fills = drafts.isEmpty() ? List.of() : admitAll(drafts, load);
    results.forEach(
        (request, result) ->
            audience.land(
                request,
                request.copy == null
                    ? result
                    : new Flight.Loaded<>(request.copy.frozen, request.copy)));
    if (!fills.isEmpty()) {
      node.link().tryTo(fills.stream().map(Store.Fill::key).toList(), store -> store.fill(fills));
      cache.legend.keepStored();
    }
  }

  private Map<? extends K, ? extends @Nullable V> callLoader(
      List<Request<K, V>> requests, Source<K, V> source, Load load) {
    // A thread in a loader or a transaction already has its share of the database.
    boolean gated = !node.link().isTrusted(node.clock().now()) && thread.isPlain();
    if (gated) {
      cache.reads.gate.enter(settings.maxLoadTime().toNanos());
    }
    long start = node.clock().now();
    thread.load = load;
    try {
      return source.load(requests.stream().map(request -> request.key).toList());
    } catch (Exception | Error e) {
      cache.counters.loadFailures.increment();
      node.reporter().report(new Event.LoadFailed(settings.name(), e));
      throw e;
    } finally {
      thread.load = load.outer;
      if (gated) {
        cache.reads.gate.leave();
      }
      loadNanos = node.clock().now() - start;
      cache.counters.loads.increment();
      cache.counters.loadNanos.add(loadNanos);
    }
  }

  private Flight.Result<V> freeze(Request<K, V> request) {
    try {
      V value = request.value;
      return new Flight.Loaded<>(value == null ? null : cache.values.freeze(value), null);
    } catch (UncacheableException e) {
      cache.notCached(request, String.valueOf(e.getMessage()));
      return new Flight.Private<>();
    }
  }

  /** If nobody wanted the value, a follower who comes just too late simply starts over. */
  private Flight.Result<V> unshared(Request<K, V> request) {
    return audience.wants(request) ? new Flight.Private<>() : new Flight.Abandoned<>();
  }

  private void draft(
      Request<K, V> request,
      @Nullable Frozen<V> frozen,
      Load load,
      Map<Request<K, V>, Draft<V>> drafts) {
    Long guard = guards.get(request);
    long life = Math.min(cache.lifeOf(request), load.expiresAt - node.clock().now());
    if (frozen != null && frozen.size() > settings.maxValueBytes()) {
      cache.notCached(
          request,
          "it is larger than %d bytes. Cache less of it, or raise maxValueBytes."
              .formatted(settings.maxValueBytes()));
    } else if (loadNanos > settings.maxLoadTime().toNanos()) {
      cache.notCached(request, "its load took longer than maxLoadTime. Raise that, if it may.");
    } else if (guard != null && life >= Duration.ofMillis(1).toNanos()) {
      drafts.put(request, new Draft<>(frozen, life, guard));
    }
  }

  private List<Store.Fill> admitAll(Map<Request<K, V>, Draft<V>> drafts, Load load) {
    long grace = settings.staleIfError().toNanos();
    long longest = drafts.values().stream().mapToLong(Draft::life).max().orElseThrow();
    long now = node.clock().now();
    List<Store.Fill> fills = new ArrayList<>();
    try {
      for (var stamped : stamping.afterLoad(drafts.keySet(), load, longest + grace).entrySet()) {
        Request<K, V> request = stamped.getKey();
        Draft<V> draft = drafts.get(request);
        if (draft != null && VersionFloor.admits(cache, request)) {
          fills.add(admit(request, draft, stamped.getValue(), now));
        }
      }
    } catch (StoreException e) {
      // Whatever was not admitted is returned without being stored.
    }
    return fills;
  }

  /**
   * Puts the value in the near tier, and returns the step that stores it. The near copy need not
   * wait to hear whether the lease survived: a write that took it is in the log after the request's
   * position.
   */
  private Store.Fill admit(Request<K, V> request, Draft<V> draft, List<Stamp> stamps, long now) {
    Frozen<V> frozen = draft.frozen();
    long grace = settings.staleIfError().toNanos();
    long life = settings.refreshAhead() || settings.audited() ? draft.life() : 0;
    var header = new Header(cache.values.id(), frozen == null, stamps, grace, life, loadNanos);
    long token = node.environment().token();
    var copy =
        new Copy<>(request.name, token, header, frozen, now + draft.life(), request.position);
    cache.keep(request, copy);
    request.copy = copy;
    stored.add(request);
    byte[] payload = header.prependTo(frozen == null ? NO_BYTES : frozen.bytes());
    Duration ttl = Duration.ofNanos(draft.life() + grace);
    return new Store.Fill(request.name, draft.guard(), token, payload, ttl);
  }
}
