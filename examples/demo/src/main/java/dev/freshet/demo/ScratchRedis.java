package dev.freshet.demo;

import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisAccessControlException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.params.SetParams;
import redis.clients.jedis.resps.ScanResult;

/** One run's namespace in somebody's Redis. Closing it deletes the keys of that namespace alone. */
final class ScratchRedis implements CacheAsideShop.PlainCache, AutoCloseable {
  private static final int TTL_SECONDS = 300;

  private final Jedis jedis;
  private final String namespace;

  private ScratchRedis(Jedis jedis, String namespace) {
    this.jedis = jedis;
    this.namespace = namespace;
  }

  static ScratchRedis open(String text, String namespace) {
    URI uri;
    try {
      uri = withPort(new URI(text));
    } catch (URISyntaxException e) {
      throw malformed();
    }
    String server = "Redis at " + uri.getHost() + ":" + uri.getPort();
    try {
      try (var probe = new Jedis(uri)) {
        if (probe.info("cluster").contains("cluster_enabled:1")) {
          throw new DemoException(server + " is in a cluster. The demo needs a standalone server.");
        }
      }
      return new ScratchRedis(new Jedis(uri), namespace);
    } catch (JedisConnectionException e) {
      throw new DemoException(server + " cannot be reached. Start it, or leave out --redis.");
    } catch (JedisAccessControlException e) {
      throw new DemoException(server + " refused the login. Give redis://USER:PASSWORD@HOST.");
    } catch (JedisException e) {
      throw new DemoException(server + " cannot be used: " + e.getMessage());
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static URI withPort(URI uri) throws URISyntaxException {
    if (uri.getHost() == null || !String.valueOf(uri.getScheme()).matches("rediss?")) {
      throw malformed();
    }
    String port = uri.getPort() < 0 ? ":" + Protocol.DEFAULT_PORT : "";
    return new URI(uri.getScheme() + "://" + uri.getRawAuthority() + port + uri.getRawPath());
  }

  private static DemoException malformed() {
    return new DemoException("--redis needs redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE].");
  }

  @Override
  public synchronized @Nullable Integer get(long id) {
    String price = jedis.get(key(id));
    return price == null ? null : Integer.valueOf(price);
  }

  @Override
  public synchronized void set(long id, int price) {
    jedis.set(key(id), Integer.toString(price), SetParams.setParams().ex(TTL_SECONDS));
  }

  @Override
  public synchronized void delete(long id) {
    jedis.del(key(id));
  }

  private String key(long id) {
    return namespace + ":by-hand:" + id;
  }

  @Override
  public synchronized void close() {
    ScanParams ours = new ScanParams().match(namespace + ":*").count(1_000);
    try (jedis) {
      String cursor = ScanParams.SCAN_POINTER_START;
      do {
        ScanResult<String> page = jedis.scan(cursor, ours);
        page.getResult().forEach(jedis::del);
        cursor = page.getCursor();
      } while (!cursor.equals(ScanParams.SCAN_POINTER_START));
    }
  }
}
