package dev.freshet.bench.contender;

import com.alicp.jetcache.Cache;
import com.alicp.jetcache.CacheBuilder;
import com.alicp.jetcache.CacheGetResult;
import com.alicp.jetcache.SimpleCacheManager;
import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.external.ExternalCacheBuilder;
import com.alicp.jetcache.redis.RedisCacheBuilder;
import com.alicp.jetcache.redis.lettuce.RedisLettuceCacheBuilder;
import com.alicp.jetcache.support.Kryo5ValueDecoder;
import com.alicp.jetcache.support.Kryo5ValueEncoder;
import com.alicp.jetcache.template.CacheBuilderTemplate;
import com.alicp.jetcache.template.NotifyMonitorInstaller;
import com.alicp.jetcache.template.QuickConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.codec.ByteArrayCodec;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.UnifiedJedis;

/** JetCache on Caffeine and Kryo, with its invalidation broadcast on and its statistics off. */
final class JetCacheNode extends CacheAsideNode {
  private final SimpleCacheManager manager = new SimpleCacheManager();
  private final Runnable closeClient;
  private final boolean onJedis;
  private final Cache<Object, Object> cache;

  /** Jedis is the quicker client for a few threads, and Lettuce can be for many. */
  static Node onJedis(Setup setup) {
    // One more connection, for the subscription.
    UnifiedJedis jedis = JedisNode.pool(setup.redisUri(), setup.threads() + 1);
    return new JetCacheNode(
        setup, RedisCacheBuilder.createRedisCacheBuilder().jedis(jedis), jedis::close);
  }

  static Node onLettuce(Setup setup) {
    RedisClient client = RedisClient.create(setup.redisUri());
    return new JetCacheNode(
        setup,
        RedisLettuceCacheBuilder.createRedisLettuceCacheBuilder()
            .redisClient(client)
            .pubSubConnection(client.connectPubSub(ByteArrayCodec.INSTANCE)),
        client::shutdown);
  }

  private JetCacheNode(Setup setup, ExternalCacheBuilder<?> remote, Runnable closeClient) {
    super(setup);
    this.closeClient = closeClient;
    this.onJedis = remote instanceof RedisCacheBuilder;
    configure(remote);
    if (setup.shape().compositeKeys()) {
      remote.setKeyConvertor(Object::toString); // Quicker than the JSON convertors.
    }
    CacheBuilder near = CaffeineCacheBuilder.createCaffeineCacheBuilder();
    CacheBuilderTemplate template =
        new CacheBuilderTemplate(
            false,
            Map.of(CacheConsts.DEFAULT_AREA, near),
            Map.of(CacheConsts.DEFAULT_AREA, remote));
    template.getCacheMonitorInstallers().add(new NotifyMonitorInstaller(area -> remote));
    manager.setCacheBuilderTemplate(template);
    cache =
        manager.getOrCreateCache(
            QuickConfig.newBuilder(Setup.CACHE_NAME)
                .cacheType(setup.nearSize() == 0 ? CacheType.REMOTE : CacheType.BOTH)
                .localLimit(setup.nearSize())
                .expire(Setup.TTL)
                .syncLocal(true)
                .build());
  }

  static void configure(ExternalCacheBuilder<?> remote) {
    remote.setBroadcastChannel("invalidations");
    remote.setValueEncoder(new Kryo5ValueEncoder(false));
    remote.setValueDecoder(new Kryo5ValueDecoder(false));
  }

  @Override
  @Nullable Object get(Object key) {
    return cache.get(key);
  }

  @Override
  void put(Object key, Object value) {
    cache.put(key, value);
  }

  @Override
  Collection<?> getAll(Set<?> keys) {
    return cache.getAll(keys).values();
  }

  @Override
  void putAll(Map<Object, Object> entries) {
    if (onJedis) {
      super.putAll(entries); // JetCache's own needs JedisPooled, which this Jedis no longer has.
    } else {
      cache.putAll(entries);
    }
  }

  @Override
  CompletionStage<?> getAsync(Object key) {
    CacheGetResult<Object> result = cache.GET(key);
    return result.future().thenApply(done -> result.getValue());
  }

  @Override
  void remove(Object key) {
    cache.remove(key);
  }

  @Override
  public void close() {
    cache.get(-1L); // A round trip, to let the puts that Lettuce sent without waiting finish.
    manager.close();
    closeClient.run();
  }
}
