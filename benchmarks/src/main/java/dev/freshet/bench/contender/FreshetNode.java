package dev.freshet.bench.contender;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.Row;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Freshet on Redis, with its default settings and so with its promise. */
final class FreshetNode implements Node {
  private final Database database;
  private final Freshet freshet;
  private final Cache<Long, Row> cache;

  FreshetNode(Setup setup, UnaryOperator<CacheBuilder<Long, Row>> options) {
    database = setup.database();
    freshet = Freshet.connect(setup.redisUri());
    CacheBuilder<Long, Row> builder =
        freshet
            .cache(Setup.CACHE_NAME, Long.class, Row.class)
            .ttl(Setup.TTL)
            .nearSize(setup.nearSize());
    cache = options.apply(builder).build(database::load);
  }

  /** Three tags, each with a different reach: 1% of the rows, 0.1%, and a quarter. */
  static List<String> tags(Long id, Row row) {
    return List.of("category:" + row.category(), "brand:" + id % 1000, "shop:" + id % 4);
  }

  @Override
  public Row read(Long id) {
    return Objects.requireNonNull(cache.get(id));
  }

  @Override
  public long write(Long id) {
    return cache.write(id, () -> database.update(id));
  }

  @Override
  public void close() {
    freshet.close();
  }
}
