package dev.freshet.bench.contender;

import dev.freshet.bench.data.Row;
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
    cache = Objects.requireNonNull(manager(connections).getCache(Setup.CACHE_NAME));
  }

  static LettuceConnectionFactory connect(Setup setup) {
    var connections =
        new LettuceConnectionFactory(
            LettuceConnectionFactory.createRedisConfiguration(setup.redisUri()));
    connections.start();
    return connections;
  }

  static RedisCacheManager manager(LettuceConnectionFactory connections) {
    RedisCacheConfiguration configuration =
        RedisCacheConfiguration.defaultCacheConfig()
            .entryTtl(Setup.TTL)
            .serializeValuesWith(SerializationPair.fromSerializer(new JsonSerializer()));
    return RedisCacheManager.builder(connections).cacheDefaults(configuration).build();
  }

  @Override
  @Nullable Row get(Long id) {
    return cache.get(id, Row.class);
  }

  @Override
  void put(Long id, Row row) {
    cache.put(id, row);
  }

  @Override
  void remove(Long id) {
    cache.evict(id);
  }

  @Override
  public void close() {
    connections.destroy();
  }

  private static final class JsonSerializer implements RedisSerializer<Row> {
    @Override
    public byte[] serialize(@Nullable Row row) {
      return RowJson.encode(row);
    }

    @Override
    public @Nullable Row deserialize(byte @Nullable [] json) {
      return RowJson.decode(json);
    }
  }
}
