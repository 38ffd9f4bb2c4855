package dev.freshet.internal.read;

import dev.freshet.internal.node.Keys;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * The highest row version seen for a key, kept beside its entry so that it outlives invalidations.
 * The version is the token of an empty value, which makes a fill a compare-and-set.
 */
final class VersionFloor {
  private static final int ATTEMPTS = 4;

  private VersionFloor() {}

  /** Whether the request's value is at least as new as any before it, and so may be stored. */
  static <K, V> boolean admits(CacheState<K, V> cache, Request<K, V> request) {
    ToLongFunction<? super V> version = cache.settings.version();
    return version == null
        || request.value == null
        || raise(cache, request.name, version.applyAsLong(request.value));
  }

  /**
   * Returns whether the floor is now exactly this version.
   *
   * @throws StoreException if the store cannot be asked
   */
  static boolean raise(CacheState<?, ?> cache, Key name, long version) {
    // Tokens are never zero, so the versions from zero up move over by one.
    long token = version >= 0 && version < Long.MAX_VALUE ? version + 1 : version;
    List<Key> floor = List.of(Keys.beside(name, "version"));
    // Twice the TTL, so that it is still there for the load that follows an expiry.
    Duration ttl = cache.settings.ttl().multipliedBy(2);
    return cache.node.link().call(floor, store -> raise(store, floor, token, ttl));
  }

  private static boolean raise(Store store, List<Key> floor, long token, Duration ttl) {
    // Looked at before it is stamped: a floor that no row reaches any more has to expire.
    if (store.fetch(floor).get(0) instanceof Entry.Value seen && seen.token() > token) {
      return false;
    }
    for (int i = 0; i < ATTEMPTS; i++) {
      if (!(store.stamp(floor, token, ttl).get(0) instanceof Entry.Value seen)) {
        return false;
      }
      if (seen.token() >= token) {
        return seen.token() == token;
      }
      store.fill(List.of(new Store.Fill(floor.get(0), seen.token(), token, new byte[0], ttl)));
    }
    return false;
  }
}
