package dev.freshet.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.params.SetParams;

/** GET, MGET, SET and DEL by hand, on a Jedis pool with a connection for every thread. */
final class JedisNode extends CacheAsideNode {
  private static final SetParams EXPIRY = SetParams.setParams().ex(Setup.TTL.toSeconds());

  private final RedisClient redis;
  private final RowJson json;

  JedisNode(Setup setup) {
    super(setup);
    json = new RowJson(setup.shape());
    redis = pool(setup.redisUri(), setup.threads());
  }

  static RedisClient pool(String redisUri, int connections) {
    ConnectionPoolConfig pool = new ConnectionPoolConfig();
    pool.setMaxTotal(connections);
    pool.setMaxIdle(connections);
    URI uri = URI.create(redisUri);
    return RedisClient.builder().hostAndPort(uri.getHost(), uri.getPort()).poolConfig(pool).build();
  }

  @Override
  @Nullable Object get(Object key) {
    return json.decode(redis.get(name(key)));
  }

  @Override
  void put(Object key, Object value) {
    redis.set(name(key), json.encode(value), EXPIRY);
  }

  @Override
  Collection<?> getAll(Set<?> keys) {
    byte[][] names = keys.stream().map(JedisNode::name).toArray(byte[][]::new);
    return redis.mget(names).stream().filter(Objects::nonNull).map(json::decode).toList();
  }

  @Override
  void putAll(Map<Object, Object> entries) {
    try (AbstractPipeline pipeline = redis.pipelined()) {
      entries.forEach((key, value) -> pipeline.set(name(key), json.encode(value), EXPIRY));
    }
  }

  @Override
  void remove(Object key) {
    redis.del(name(key));
  }

  @Override
  public void close() {
    redis.close();
  }

  private static byte[] name(Object key) {
    return (Setup.CACHE_NAME + ":" + key).getBytes(UTF_8);
  }
}
