package dev.freshet.internal.read;

import static dev.freshet.internal.node.Keepalive.LEASE_LIFE;

import dev.freshet.internal.node.Keys;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Lookup.Wanted;
import dev.freshet.internal.read.Request.Found;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns misses into values, with one load per key across all nodes: takes a lease and loads, or
 * waits for whoever has the lease. A marked key is loaded and not stored.
 *
 * <p>An old value that has to stay readable while it is replaced cannot give way to a lease. Its
 * own token then guards the fill, since any write drops that too, and a lease beside the entry only
 * keeps other loaders away.
 */
final class Filler<K, V> {
  /** The longest wait of a thread that holds a lease or a connection that others may need. */
  static final long BRIEF_WAIT = Duration.ofMillis(500).toNanos();

  private static final long FIRST_POLL = Duration.ofNanos(250_000).toNanos();
  private static final long LONGEST_POLL = Duration.ofMillis(20).toNanos();

  private final CacheState<K, V> cache;
  private final Node node;

  /** Whether values have turned out to have tags that are known only after their load. */
  private volatile boolean lateTags;

  Filler(CacheState<K, V> cache) {
    this.cache = cache;
    this.node = cache.node;
    this.lateTags = cache.settings.valueTags() != null;
  }

  /** Resolves every request. */
  void fill(
      List<Request<K, V>> requests, Source<K, V> source, long start, Audience<K, V> audience) {
    ReadingThread thread = cache.reads.thread();
    long patience = thread.isPlain() ? cache.settings.maxLoadTime().toNanos() : BRIEF_WAIT;
    long pause = FIRST_POLL;
    List<Request<K, V>> open = requests;
    while (node.link().isTrusted(node.clock().now()) && lookAgain(open, start, audience)) {
      leaseAndLoad(Request.open(open), source, audience, true);
      open = Request.open(open);
      if (open.isEmpty() || node.clock().now() - start >= patience) {
        break;
      }
      thread.waiting = true;
      try {
        node.clock().sleep(pause);
      } finally {
        thread.waiting = false;
      }
      pause = Math.min(pause + pause / 2, LONGEST_POLL);
      open.forEach(request -> request.found = Found.UNKNOWN);
    }
    loadUnstored(Request.open(open), source, audience);
  }

  /** Loads without the store's help, and leaves nothing in it. */
  void loadUnstored(List<Request<K, V>> requests, Source<K, V> source, Audience<K, V> audience) {
    if (!requests.isEmpty()) {
      new Loading<>(cache, Map.of(), audience).run(requests, source);
    }
  }

  /** Returns false if the store has failed. */
  private boolean lookAgain(List<Request<K, V>> open, long start, Audience<K, V> audience) {
    // A lease tells as much as a fetch, but with late tags it costs a sync.
    List<Request<K, V>> unknown =
        Request.those(open, r -> r.found == Found.UNKNOWN && (!r.wasDropped || lateTags));
    try {
      if (!unknown.isEmpty()) {
        Lookup.inStore(cache, unknown, start, Wanted.UNEXPIRED);
      }
    } catch (StoreException e) {
      return false;
    }
    landFound(unknown, audience);
    return true;
  }

  private void landFound(List<Request<K, V>> requests, Audience<K, V> audience) {
    for (Request<K, V> request : requests) {
      if (request.copy != null) {
        audience.land(request, new Flight.Loaded<>(request.copy.frozen, request.copy));
      }
    }
  }

  /** For nobody in particular, loads the keys whose lease it gets, and leaves the rest. */
  void leaseAndLoad(List<Request<K, V>> requests, Source<K, V> source) {
    leaseAndLoad(requests, source, Audience.nobody(), false);
  }

  private void leaseAndLoad(
      List<Request<K, V>> requests,
      Source<K, V> source,
      Audience<K, V> audience,
      boolean markedToo) {
    var leases = new Leases(requests);
    try {
      landFound(requests, audience);

      List<Request<K, V>> ready =
          Request.those(
              requests,
              r -> (markedToo && r.found == Found.MARKED) || leases.guards.containsKey(r));
      if (!ready.isEmpty()) {
        var loading = new Loading<>(cache, leases.guards, audience);
        loading.run(ready, source);
        loading.stored().forEach(leases.held::remove);
        if (loading.sawLateTags() && !lateTags) {
          lateTags = true;
        }
      }
    } finally {
      leases.release();
    }
  }

  /** The leases of one load. */
  private final class Leases {
    /** For each request that may be stored, the token that must still be there. */
    final Map<Request<K, V>, Long> guards = new LinkedHashMap<>();

    final Map<Request<K, V>, Key> held = new LinkedHashMap<>();
    private long token;

    Leases(List<Request<K, V>> requests) {
      List<Request<K, V>> free =
          Request.those(requests, r -> r.found != Found.LEASED && r.found != Found.MARKED);
      try {
        if (!free.isEmpty()) {
          take(free);
        }
      } catch (StoreException e) {
        // The caller finds the link down, and loads without it.
      }
    }

    private void take(List<Request<K, V>> free) {
      if (lateTags) {
        // Records from before the load would look like writes during it, and waste the value.
        node.log().syncNow();
      }
      List<Store.Claim> claims = new ArrayList<>(free.size());
      List<Key> keys = new ArrayList<>(free.size());
      for (Request<K, V> request : free) {
        Store.Claim claim = claim(request);
        claims.add(claim);
        keys.add(claim.key());
      }
      Lookup<K, V> lookup = Lookup.before(cache);
      List<Entry> entries =
          node.link()
              .call(
                  keys,
                  store -> {
                    token = node.environment().token();
                    return store.lease(claims, token, LEASE_LIFE);
                  });
      for (int i = 0; i < free.size(); i++) {
        Request<K, V> request = free.get(i);
        if (entries.get(i) instanceof Entry.Leased lease && lease.token() == token) {
          hold(request, keys.get(i), lookup.position);
        } else if (entries.get(i) instanceof Entry.Writing) {
          request.found = Found.MARKED;
        } else if (request.found == Found.UNKNOWN) {
          lookup.judge(List.of(request), List.of(entries.get(i)));
        }
      }
      if (!held.isEmpty()) {
        long limit = cache.settings.maxLoadTime().toNanos();
        node.keepalive().hold(token, List.copyOf(held.values()), LEASE_LIFE, limit);
      }
    }

    private Store.Claim claim(Request<K, V> request) {
      if (request.found == Found.UNKNOWN) {
        request.wasDropped = false;
        request.earlyTags = cache.earlyTags(request);
      }
      // Named after the old value and left to expire, so that a late comer cannot load it again.
      return request.found == Found.OLD_VALUE
          ? new Store.Claim(
              Keys.beside(request.name, Long.toHexString(request.valueToken)), Store.NO_TOKEN)
          : new Store.Claim(request.name, request.valueToken);
    }

    private void hold(Request<K, V> request, Key lease, long position) {
      held.put(request, lease);
      if (request.found == Found.OLD_VALUE) {
        guards.put(request, request.valueToken);
      } else {
        request.found = Found.NOTHING;
        request.position = position;
        guards.put(request, token);
      }
    }

    void release() {
      node.keepalive().drop(token);
      if (!held.isEmpty()) {
        List<Key> keys = new ArrayList<>(held.values());
        node.link().tryTo(keys, store -> store.release(keys, token));
      }
    }
  }
}
