package dev.freshet.bench.contender;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import org.jspecify.annotations.Nullable;

/** Caffeine alone, with a size bound and expiry. Nodes never hear of each other. */
final class CaffeineNode extends CacheAsideNode {
  private final Cache<Object, Object> cache;

  CaffeineNode(Setup setup) {
    super(setup);
    cache = Caffeine.newBuilder().maximumSize(setup.nearSize()).expireAfterWrite(Setup.TTL).build();
  }

  @Override
  @Nullable Object get(Object key) {
    return cache.getIfPresent(key);
  }

  @Override
  void put(Object key, Object value) {
    cache.put(key, value);
  }

  @Override
  void remove(Object key) {
    cache.invalidate(key);
  }

  @Override
  public void close() {
    cache.invalidateAll();
  }
}
