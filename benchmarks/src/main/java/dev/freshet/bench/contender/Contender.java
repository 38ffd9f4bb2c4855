package dev.freshet.bench.contender;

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
  JEDIS;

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
    };
  }

  /** Returns the name used on the command line and in tables. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
