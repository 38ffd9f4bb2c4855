package dev.freshet.bench.contender;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.bench.data.Row;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.params.SetParams;

/** GET, SET and DEL by hand, on a Jedis pool with a connection for every thread. */
final class JedisNode extends CacheAsideNode {
  private final RedisClient redis;

  JedisNode(Setup setup) {
    super(setup);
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
  @Nullable Row get(Long id) {
    return RowJson.decode(redis.get(key(id)));
  }

  @Override
  void put(Long id, Row row) {
    redis.set(key(id), RowJson.encode(row), SetParams.setParams().ex(Setup.TTL.toSeconds()));
  }

  @Override
  void remove(Long id) {
    redis.del(key(id));
  }

  @Override
  public void close() {
    redis.close();
  }

  private static byte[] key(Long id) {
    return (Setup.CACHE_NAME + ":" + id).getBytes(UTF_8);
  }
}
