package dev.freshet.bench.contender;

import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.api.RMap;
import org.redisson.api.RedissonClient;
import org.redisson.api.options.LocalCachedMapOptions;
import org.redisson.api.options.LocalCachedMapOptions.EvictionPolicy;
import org.redisson.api.options.LocalCachedMapOptions.SyncStrategy;
import org.redisson.config.Config;

/**
 * Redisson's local cached map, or its plain map when the near tier is off. Both keep their entries
 * in one Redis hash, where they never expire.
 */
final class RedissonNode extends CacheAsideNode {
  private final RedissonClient client;
  private final RMap<Object, Object> map;

  RedissonNode(Setup setup) {
    super(setup);
    client = connect(setup);
    map =
        setup.nearSize() == 0
            ? client.getMap(Setup.CACHE_NAME)
            : client.getLocalCachedMap(
                LocalCachedMapOptions.<Object, Object>name(Setup.CACHE_NAME)
                    .evictionPolicy(EvictionPolicy.LRU)
                    .cacheSize(setup.nearSize())
                    .timeToLive(Setup.TTL)
                    .syncStrategy(SyncStrategy.INVALIDATE)
                    // Spares each near hit the encoding and hashing of its key.
                    .useObjectAsCacheKey(true));
  }

  static RedissonClient connect(Setup setup) {
    Config config = new Config();
    config.useSingleServer().setAddress(setup.redisUri());
    config.setNettyThreads(Runtime.getRuntime().availableProcessors());
    return Redisson.create(config);
  }

  @Override
  @Nullable Object get(Object key) {
    return map.get(key);
  }

  @Override
  void put(Object key, Object value) {
    map.fastPut(key, value);
  }

  @Override
  Collection<?> getAll(Set<?> keys) {
    return map.getAll(Collections.unmodifiableSet(keys)).values();
  }

  @Override
  void putAll(Map<Object, Object> entries) {
    map.putAll(entries);
  }

  @Override
  CompletionStage<?> getAsync(Object key) {
    return map.getAsync(key);
  }

  @Override
  void remove(Object key) {
    map.fastRemove(key);
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
