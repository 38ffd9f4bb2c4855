package dev.freshet.soak.node;

import java.net.URI;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.SetParams;

/** The usual hand-written policy, without Freshet: set after a miss, and delete after a commit. */
final class CacheAside {
  private static final SetParams TEN_MINUTES = SetParams.setParams().ex(600);

  private final RedisClient redis;
  private final Table table;
  private final Rows rows;

  private CacheAside(String uri, Table table, Rows rows) {
    this.redis = RedisClient.create(URI.create(uri));
    this.table = table;
    this.rows = rows;
  }

  static void addTo(Mix mix, String uri, Table table) {
    var policy = new CacheAside(uri, table, mix.takeRows());
    mix.fast("aside.get", 1, policy::get);
    mix.slow("aside.write", 1, policy::write);
  }

  private void get(Worker worker) throws SQLException {
    int row = rows.pick(worker.random);
    String cached = ifReachable(() -> redis.get("item:" + row));
    if (cached != null) {
      String[] fields = cached.split(" ", 2);
      worker.saw(row, new Item(row, Long.parseLong(fields[0]), fields[1]));
      return;
    }
    Item item = table.load(row);
    ifReachable(() -> redis.set("item:" + row, item.version() + " " + item.body(), TEN_MINUTES));
    worker.saw(row, item);
  }

  private void write(Worker worker) throws SQLException {
    int row = rows.pick(worker.random);
    table.updateAll(worker, List.of(row));
    ifReachable(() -> redis.del("item:" + row));
  }

  private static <T> @Nullable T ifReachable(Supplier<T> command) {
    try {
      return command.get();
    } catch (JedisException e) {
      return null;
    }
  }
}
