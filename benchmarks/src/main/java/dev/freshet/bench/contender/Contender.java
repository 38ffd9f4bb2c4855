package dev.freshet.bench.contender;

import java.time.Duration;
import java.util.Locale;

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
  FRESHET_BEHIND,
  FRESHET_BEHIND_STALE,
  REDISSON_BEHIND,
  DIRECT,
  CACHEABLE_FRESHET,
  CACHEABLE_CAFFEINE,
  CACHEABLE_REDIS,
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
      case FRESHET_BEHIND -> PutNode.freshet(setup, cache -> cache);
      case FRESHET_BEHIND_STALE ->
          PutNode.freshet(setup, cache -> cache.maxStaleness(Duration.ofSeconds(1)));
      case REDISSON_BEHIND -> PutNode.redisson(setup);
      case DIRECT -> PutNode.direct(setup);
      case CACHEABLE_FRESHET -> AnnotatedNode.onFreshet(setup);
      case CACHEABLE_CAFFEINE -> AnnotatedNode.onCaffeine(setup);
      case CACHEABLE_REDIS -> AnnotatedNode.onRedis(setup);
      case CACHED_JETCACHE -> AnnotatedNode.onJetCache(setup);
    };
  }

  /** Returns the name used on the command line and in tables. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
