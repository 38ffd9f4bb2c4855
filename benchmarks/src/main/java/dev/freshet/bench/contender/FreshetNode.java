package dev.freshet.bench.contender;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.PostgresDatabase;
import dev.freshet.bench.data.Row;
import dev.freshet.jdbc.FreshetDataSource;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Freshet on Redis, with its default settings and so with its promise. */
final class FreshetNode implements Node {
  private final Database database;
  private final Shape shape;
  private final Freshet freshet;
  private final Cache<Object, Object> cache;
  private final @Nullable DataSource watched;

  FreshetNode(Setup setup, UnaryOperator<CacheBuilder<Object, Object>> options) {
    database = setup.database();
    shape = setup.shape();
    freshet = Freshet.connect(setup.redisUri());
    watched = setup.transactions() ? FreshetDataSource.wrap(freshet, setup.pool()) : null;
    @SuppressWarnings("unchecked") // The shape makes every key and value of these types.
    var builder =
        (CacheBuilder<Object, Object>)
            freshet.cache(Setup.CACHE_NAME, shape.keyType(), shape.valueType());
    builder.ttl(Setup.TTL).nearSize(setup.nearSize());
    // The others bound their near tiers by entries alone.
    builder.nearBytes(Runtime.getRuntime().maxMemory());
    cache = options.apply(builder).build(key -> shape.value(database.load(Shape.id(key))));
  }

  /** Three tags, each with a different reach: 1% of the rows, 0.1%, and a quarter. */
  static List<String> tags(Object key, Object value) {
    long id = Shape.id(key);
    int category = Shape.row(value).category();
    return List.of("category:" + category, "brand:" + id % 1000, "shop:" + id % 4);
  }

  @Override
  public Row read(Long id) {
    return Shape.row(Objects.requireNonNull(cache.get(shape.key(id))));
  }

  @Override
  public List<Row> readAll(Set<Long> ids) {
    return Shape.rows(cache.getAll(shape.keys(ids)).values());
  }

  @Override
  public CompletableFuture<Row> readAsync(Long id) {
    return cache.getAsync(shape.key(id)).thenApply(v -> Shape.row(Objects.requireNonNull(v)));
  }

  @Override
  public long write(Long id) {
    Object key = shape.key(id);
    return watched == null
        ? cache.write(key, () -> database.update(id))
        : PostgresDatabase.updateInTransaction(watched, id, () -> cache.invalidate(key));
  }

  @Override
  public void close() {
    freshet.close();
  }
}
