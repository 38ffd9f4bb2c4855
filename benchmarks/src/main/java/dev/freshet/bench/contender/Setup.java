package dev.freshet.bench.contender;

import dev.freshet.bench.data.Database;
import dev.freshet.bench.data.PostgresDatabase;
import java.time.Duration;
import javax.sql.DataSource;

/**
 * What every contender is given.
 *
 * @param nearSize entries in process memory, for those that keep any; 0 turns that tier off
 * @param threads the most threads that will call the node at once
 * @param transactions whether each update is an explicit transaction
 */
public record Setup(
    String redisUri,
    Database database,
    int nearSize,
    int threads,
    Shape shape,
    boolean transactions) {
  static final String CACHE_NAME = "product";
  static final Duration TTL = Duration.ofHours(1);

  Setup(String redisUri, Database database, int nearSize, int threads) {
    this(redisUri, database, nearSize, threads, Shape.PLAIN, false);
  }

  DataSource pool() {
    if (database instanceof PostgresDatabase postgres) {
      return postgres.pool();
    }
    throw new IllegalArgumentException("This needs PostgreSQL. Add --set postgres=true.");
  }
}
