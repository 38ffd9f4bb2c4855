package dev.freshet.bench.contender;

import java.time.Duration;
import java.util.Locale;
import org.redisson.api.map.WriteMode;

/** The caches that can be measured. */
public enum Contender {
  FRESHET,
  FRESHET_TAGGED,
  CAFFEINE,
  JETCACHE_JEDIS,
  JETCACHE_LETTUCE,
  REDISSON,
  SPRING,
  JEDIS,
  UNCACHED,
  FRESHET_THROUGH,
  REDISSON_THROUGH,
  FRESHET_COUNTER,
  JEDIS_COUNTER,
  FRESHET_BEHIND,
  FRESHET_BEHIND_STALE,
  REDISSON_BEHIND,
  DIRECT,
  CACHEABLE_FRESHET,
  CACHEABLE_CAFFEINE,
  CACHEABLE_REDIS,
  CACHEABLE_REDISSON,
  CACHED_JETCACHE;

  public Node open(Setup setup) {
    return switch (this) {
      case FRESHET -> new FreshetNode(setup, cache -> cache);
      case FRESHET_TAGGED -> new FreshetNode(setup, cache -> cache.tags(FreshetNode::tags));
      case CAFFEINE -> new CaffeineNode(setup);
      case JETCACHE_JEDIS -> JetCacheNode.onJedis(setup);
      case JETCACHE_LETTUCE -> JetCacheNode.onLettuce(setup);
      case REDISSON -> new RedissonNode(setup);
      case SPRING -> new SpringNode(setup);
      case JEDIS -> new JedisNode(setup);
      case UNCACHED -> new UncachedNode(setup);
      case FRESHET_THROUGH -> PutNode.freshetThrough(setup);
      case REDISSON_THROUGH -> PutNode.redisson(setup, WriteMode.WRITE_THROUGH);
      case FRESHET_COUNTER -> PutNode.freshetCounter(setup);
      case JEDIS_COUNTER -> PutNode.jedisCounter(setup);
      case FRESHET_BEHIND -> PutNode.freshet(setup, cache -> cache);
      case FRESHET_BEHIND_STALE ->
          PutNode.freshet(setup, cache -> cache.maxStaleness(Duration.ofSeconds(1)));
      case REDISSON_BEHIND -> PutNode.redisson(setup, WriteMode.WRITE_BEHIND);
      case DIRECT -> PutNode.direct(setup);
      case CACHEABLE_FRESHET -> AnnotatedNode.onFreshet(setup);
      case CACHEABLE_CAFFEINE -> AnnotatedNode.onCaffeine(setup);
      case CACHEABLE_REDIS -> AnnotatedNode.onRedis(setup);
      case CACHEABLE_REDISSON -> AnnotatedNode.onRedisson(setup);
      case CACHED_JETCACHE -> AnnotatedNode.onJetCache(setup);
    };
  }

  /** Returns the name used on the command line and in tables. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
