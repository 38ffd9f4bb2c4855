package dev.freshet.bench.contender;

import dev.freshet.bench.data.Row;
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
  private final RMap<Long, Row> map;

  RedissonNode(Setup setup) {
    super(setup);
    client = connect(setup);
    map =
        setup.nearSize() == 0
            ? client.getMap(Setup.CACHE_NAME)
            : client.getLocalCachedMap(
                LocalCachedMapOptions.<Long, Row>name(Setup.CACHE_NAME)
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
  @Nullable Row get(Long id) {
    return map.get(id);
  }

  @Override
  void put(Long id, Row row) {
    map.fastPut(id, row);
  }

  @Override
  void remove(Long id) {
    map.fastRemove(id);
  }

  @Override
  public void close() {
    client.shutdown();
  }
}
