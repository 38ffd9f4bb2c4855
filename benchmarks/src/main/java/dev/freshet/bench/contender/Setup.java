package dev.freshet.bench.contender;

import dev.freshet.bench.data.Database;
import java.time.Duration;

/**
 * What every contender is given.
 *
 * @param nearSize entries in process memory, for those that keep any; 0 turns that tier off
 * @param threads the most threads that will call the node at once
 */
public record Setup(String redisUri, Database database, int nearSize, int threads) {
  static final String CACHE_NAME = "product";
  static final Duration TTL = Duration.ofHours(1);
}
