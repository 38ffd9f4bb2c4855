package dev.freshet.bench.contender;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.bench.data.Row;
import org.jspecify.annotations.Nullable;

/** Caffeine alone, with a size bound and expiry. Nodes never hear of each other. */
final class CaffeineNode extends CacheAsideNode {
  private final Cache<Long, Row> cache;

  CaffeineNode(Setup setup) {
    super(setup);
    cache = Caffeine.newBuilder().maximumSize(setup.nearSize()).expireAfterWrite(Setup.TTL).build();
  }

  @Override
  @Nullable Row get(Long id) {
    return cache.getIfPresent(id);
  }

  @Override
  void put(Long id, Row row) {
    cache.put(id, row);
  }

  @Override
  void remove(Long id) {
    cache.invalidate(id);
  }

  @Override
  public void close() {
    cache.invalidateAll();
  }
}
