package dev.freshet.internal.read;

import dev.freshet.internal.node.Link;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Lookup.Wanted;
import dev.freshet.internal.read.Request.Found;
import dev.freshet.spi.StoreException;
import java.util.List;

/** Looks for values in the two tiers. A store that fails has none, and the link reports it. */
final class Finder<K, V> {
  private final CacheState<K, V> cache;
  private final Node node;
  private final Link link;

  Finder(CacheState<K, V> cache) {
    this.cache = cache;
    this.node = cache.node;
    this.link = node.link();
  }

  /** Resolves what it can. Returns whether there was any copy, usable or not. */
  boolean findNear(List<Request<K, V>> requests, long start) {
    boolean hadCopy = false;

    try {
      for (Request<K, V> request : requests) {
        Copy<V> copy = cache.near.get(request.nearKey);
        hadCopy |= copy != null;
        if (copy == null) {
          continue;
        }
        if (cache.isCurrent(copy, start, false) && cache.handOut(request, copy.frozen, copy)) {
          cache.counters.nearHits.increment();
        } else {
          copy.renewedAt = node.log().position();
          request.wasDropped = copy.wasDropped(node.log());
        }
      }
    } catch (StoreException e) {
      // The link has reported it, and what is left goes to the loader.
    }
    return hadCopy;
  }

  void findInStore(List<Request<K, V>> requests, long start) {
    try {
      if (!requests.isEmpty()) {
        Lookup.inStore(cache, requests, start, Wanted.UNEXPIRED);
      }
    } catch (StoreException e) {
      // As above.
    }
  }

  /** Resolves the requests with values that have only expired. Returns whether all had one. */
  boolean serveExpired(List<Request<K, V>> misses, long start) {
    if (misses.isEmpty()
        || cache.settings.staleIfError().isZero()
        || !link.isTrusted(node.clock().now())) {
      return false;
    }
    try {
      Lookup.inStore(cache, misses, start, Wanted.ANY);
    } catch (StoreException e) {
      return false;
    }
    misses.forEach(miss -> miss.found = Found.OLD_VALUE);
    cache.counters.expiredServed.add(misses.size() - Request.open(misses).size());
    return Request.open(misses).isEmpty();
  }
}
