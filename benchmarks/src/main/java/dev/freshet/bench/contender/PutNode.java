package dev.freshet.bench.contender;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import dev.freshet.Writer;
import dev.freshet.behind.Counter;
import dev.freshet.behind.QueueOptions;
import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.Row;
import dev.freshet.jdbc.CounterColumn;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import org.redisson.api.RMap;
import org.redisson.api.RedissonClient;
import org.redisson.api.map.MapWriter;
import org.redisson.api.map.WriteMode;
import org.redisson.api.options.MapOptions;
import redis.clients.jedis.RedisClient;

/** A contender whose writes go to the database through it: queued, or at once. */
final class PutNode implements Node {
  private static final int BATCH_SIZE = 500;
  private static final Duration DELAY = Duration.ofSeconds(1);

  private final AtomicLong versions = new AtomicLong();
  private final LongFunction<Row> get;
  private final Consumer<Row> put;
  private final Runnable close;

  private PutNode(LongFunction<Row> get, Consumer<Row> put, Runnable close) {
    this.get = get;
    this.put = put;
    this.close = close;
  }

  static PutNode freshet(Setup setup, UnaryOperator<CacheBuilder<Long, Row>> options) {
    QueueOptions queue = new QueueOptions().batchSize(BATCH_SIZE).maxDelay(DELAY);
    return onFreshet(
        setup, cache -> options.apply(cache).writeBehind(new Batches(setup.database()), queue));
  }

  static PutNode freshetThrough(Setup setup) {
    return onFreshet(setup, cache -> cache.writeThrough(new Batches(setup.database())));
  }

  static PutNode redisson(Setup setup, WriteMode mode) {
    RedissonClient client = RedissonNode.connect(setup);
    RMap<Long, Row> map =
        client.getMap(
            MapOptions.<Long, Row>name(Setup.CACHE_NAME)
                .writer(new Batches(setup.database()))
                .writeMode(mode)
                .writeBehindBatchSize(BATCH_SIZE)
                .writeBehindDelay((int) DELAY.toMillis()));
    return new PutNode(map::get, row -> map.fastPut(row.id(), row), client::shutdown);
  }

  /** Each put adds one to the row's version, which stands in for a count of views. */
  static PutNode freshetCounter(Setup setup) {
    Freshet freshet = Freshet.connect(setup.redisUri());
    Counter<Long> counter =
        freshet.counter(
            Setup.CACHE_NAME,
            Long.class,
            CounterColumn.of(setup.pool(), "product", "id", "version"));
    return new PutNode(
        id -> Row.of(id, counter.get(id)), row -> counter.add(row.id(), 1), freshet::close);
  }

  /** Counts in Redis that never reach the database: the most that a queued counter could do. */
  static PutNode jedisCounter(Setup setup) {
    RedisClient redis = JedisNode.pool(setup.redisUri(), setup.threads());
    return new PutNode(
        id -> Row.of(id, redis.incrBy("count:" + id, 0)),
        row -> redis.incr("count:" + row.id()),
        redis::close);
  }

  private static PutNode onFreshet(Setup setup, UnaryOperator<CacheBuilder<Long, Row>> writer) {
    Freshet freshet = Freshet.connect(setup.redisUri());
    Cache<Long, Row> cache =
        writer
            .apply(freshet.cache(Setup.CACHE_NAME, Long.class, Row.class))
            .build(setup.database()::load);
    return new PutNode(
        id -> Objects.requireNonNull(cache.get(id)),
        row -> cache.put(row.id(), row),
        freshet::close);
  }

  static PutNode direct(Setup setup) {
    Database database = setup.database();
    return new PutNode(database::load, row -> database.putAll(List.of(row)), () -> {});
  }

  @Override
  public Row read(Long id) {
    return get.apply(id);
  }

  @Override
  public long write(Long id) {
    long version = versions.incrementAndGet();
    put.accept(Row.of(id, version));
    return version;
  }

  @Override
  public void close() {
    close.run();
  }

  /** The same writer for both libraries. */
  private record Batches(Database database) implements Writer<Long, Row>, MapWriter<Long, Row> {
    @Override
    public void put(Long id, Row row) {
      database.putAll(List.of(row));
    }

    @Override
    public void putAll(Map<Long, Row> rows) {
      database.putAll(rows.values());
    }

    @Override
    public void write(Map<Long, Row> rows) {
      putAll(rows);
    }

    @Override
    public void remove(Long id) {
      delete(List.of(id));
    }

    @Override
    public void delete(Collection<Long> ids) {
      throw new UnsupportedOperationException("No scenario deletes rows");
    }
  }
}
