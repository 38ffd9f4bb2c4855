package dev.freshet.bench.contender;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Spring Data Redis's cache on Lettuce, called directly so that it pays for no proxy. */
final class SpringNode extends CacheAsideNode {
  private final LettuceConnectionFactory connections;
  private final Cache cache;

  SpringNode(Setup setup) {
    super(setup);
    connections = connect(setup);
    cache = Objects.requireNonNull(manager(connections, setup.shape()).getCache(Setup.CACHE_NAME));
  }

  static LettuceConnectionFactory connect(Setup setup) {
    var connections =
        new LettuceConnectionFactory(
            LettuceConnectionFactory.createRedisConfiguration(setup.redisUri()));
    connections.start();
    return connections;
  }

  static RedisCacheManager manager(LettuceConnectionFactory connections, Shape shape) {
    RedisCacheConfiguration configuration =
        RedisCacheConfiguration.defaultCacheConfig()
            .entryTtl(Setup.TTL)
            .serializeValuesWith(
                SerializationPair.fromSerializer(new JsonSerializer(new RowJson(shape))));
    return RedisCacheManager.builder(connections).cacheDefaults(configuration).build();
  }

  @Override
  @Nullable Object get(Object key) {
    return cache.get(key, Object.class);
  }

  @Override
  void put(Object key, Object value) {
    cache.put(key, value);
  }

  @Override
  void remove(Object key) {
    cache.evict(key);
  }

  @Override
  public void close() {
    connections.destroy();
  }

  private record JsonSerializer(RowJson json) implements RedisSerializer<Object> {
    @Override
    public byte[] serialize(@Nullable Object value) {
      return json.encode(value);
    }

    @Override
    public @Nullable Object deserialize(byte @Nullable [] bytes) {
      return json.decode(bytes);
    }
  }
}
