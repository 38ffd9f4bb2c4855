package dev.freshet.bench.contender;

import com.alicp.jetcache.anno.CacheConsts;
import com.alicp.jetcache.anno.CacheInvalidate;
import com.alicp.jetcache.anno.CacheType;
import com.alicp.jetcache.anno.Cached;
import com.alicp.jetcache.anno.config.EnableMethodCache;
import com.alicp.jetcache.anno.support.GlobalCacheConfig;
import com.alicp.jetcache.anno.support.JetCacheBaseBeans;
import com.alicp.jetcache.embedded.CaffeineCacheBuilder;
import com.alicp.jetcache.redis.RedisCacheBuilder;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.Row;
import dev.freshet.spring.autoconfigure.FreshetAutoConfiguration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.redisson.api.RedissonClient;
import org.redisson.spring.cache.RedissonSpringCacheManager;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.MapPropertySource;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import redis.clients.jedis.UnifiedJedis;

/** One Spring bean with annotated methods, behind each provider's own proxy. */
final class AnnotatedNode implements Node {
  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();
  private final Rows rows;

  @EnableCaching
  static class SpringCaching {}

  @EnableMethodCache(basePackages = "dev.freshet.bench")
  @Import(JetCacheBaseBeans.class)
  static class JetCacheCaching {}

  /** A provider sees only its own annotations. */
  public static class Rows {
    private final Database database;

    Rows(Database database) {
      this.database = database;
    }

    @Cacheable(Setup.CACHE_NAME)
    @Cached(name = Setup.CACHE_NAME, cacheType = CacheType.BOTH, syncLocal = true, expire = 3600)
    public Row read(Long id) {
      return database.load(id);
    }

    @CacheEvict(Setup.CACHE_NAME)
    @CacheInvalidate(name = Setup.CACHE_NAME)
    public long write(Long id) {
      return database.update(id);
    }
  }

  static Node onFreshet(Setup setup) {
    Map<String, Object> settings =
        Map.of(
            "freshet.store", setup.redisUri(),
            "freshet.defaults.ttl", Setup.TTL.toString(),
            "freshet.defaults.near-size", setup.nearSize());
    return new AnnotatedNode(
        setup,
        context -> {
          context
              .getEnvironment()
              .getPropertySources()
              .addFirst(new MapPropertySource("bench", settings));
          context.register(SpringCaching.class, FreshetAutoConfiguration.class);
        });
  }

  static Node onCaffeine(Setup setup) {
    var manager = new CaffeineCacheManager();
    manager.setCaffeine(
        Caffeine.newBuilder().maximumSize(setup.nearSize()).expireAfterWrite(Setup.TTL));
    return new AnnotatedNode(setup, context -> use(manager, context));
  }

  static Node onRedis(Setup setup) {
    LettuceConnectionFactory connections = SpringNode.connect(setup);
    return new AnnotatedNode(
        setup,
        context -> {
          context.registerBean(LettuceConnectionFactory.class, () -> connections);
          use(SpringNode.manager(connections, Shape.PLAIN), context);
        });
  }

  /** The open-source edition has no manager with a local cache. With no TTL, a hit is one HGET. */
  static Node onRedisson(Setup setup) {
    RedissonClient client = RedissonNode.connect(setup);
    return new AnnotatedNode(
        setup,
        context -> {
          context.registerBean(
              RedissonClient.class, () -> client, bean -> bean.setDestroyMethodName("shutdown"));
          use(new RedissonSpringCacheManager(client), context);
        });
  }

  static Node onJetCache(Setup setup) {
    // JetCache evaluates a key expression in a new SpEL context on every call. Without one the key
    // is the array of arguments, which its own convertors would turn into JSON.
    Function<Object, Object> onlyArgument = arguments -> ((Object[]) arguments)[0];
    UnifiedJedis jedis = JedisNode.pool(setup.redisUri(), setup.threads() + 1);
    var remote =
        RedisCacheBuilder.createRedisCacheBuilder().jedis(jedis).keyConvertor(onlyArgument);
    JetCacheNode.configure(remote);
    var config = new GlobalCacheConfig();
    config.setLocalCacheBuilders(
        Map.of(
            CacheConsts.DEFAULT_AREA,
            CaffeineCacheBuilder.createCaffeineCacheBuilder()
                .limit(setup.nearSize())
                .keyConvertor(onlyArgument)));
    config.setRemoteCacheBuilders(Map.of(CacheConsts.DEFAULT_AREA, remote));
    return new AnnotatedNode(
        setup,
        context -> {
          context.registerBean(UnifiedJedis.class, () -> jedis);
          context.registerBean(GlobalCacheConfig.class, () -> config);
          context.register(JetCacheCaching.class);
        });
  }

  private static void use(CacheManager manager, AnnotationConfigApplicationContext context) {
    context.register(SpringCaching.class);
    context.registerBean(CacheManager.class, () -> manager);
  }

  private AnnotatedNode(Setup setup, Consumer<AnnotationConfigApplicationContext> provider) {
    provider.accept(context);
    context.registerBean(Rows.class, () -> new Rows(setup.database()));
    context.refresh();
    rows = context.getBean(Rows.class);
  }

  @Override
  public Row read(Long id) {
    return rows.read(id);
  }

  @Override
  public long write(Long id) {
    return rows.write(id);
  }

  @Override
  public void close() {
    context.close();
  }
}
