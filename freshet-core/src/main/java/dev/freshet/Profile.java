package dev.freshet;

import java.time.Duration;

/**
 * Defaults for a kind of data, chosen by how stale it may be. Any option set on the {@link
 * CacheBuilder} overrides them.
 */
public enum Profile {
  /** Prices and stock: invalidated on write, and kept for 30 to 60 seconds. */
  PRICE(Duration.ofSeconds(30), Duration.ofSeconds(60)),

  /** User profiles: invalidated on write, and kept for 5 to 15 minutes. */
  USER_PROFILE(Duration.ofMinutes(5), Duration.ofMinutes(15)),

  /**
   * Listings and search results: invalidated all at once, by {@link Cache#invalidateAll()} or a
   * tag, and kept for 10 to 30 minutes.
   */
  LISTING(Duration.ofMinutes(10), Duration.ofMinutes(30)),

  /** Configuration and flags: kept for 10 to 30 seconds, relying on expiry alone. */
  CONFIGURATION(Duration.ofSeconds(10), Duration.ofSeconds(30)),

  /** Balances and permissions: every read goes to the loader. */
  NEVER_CACHED(Duration.ofSeconds(1), Duration.ofSeconds(1));

  private final Duration shortest;
  private final Duration longest;

  Profile(Duration shortest, Duration longest) {
    this.shortest = shortest;
    this.longest = longest;
  }

  Duration ttl() {
    return longest;
  }

  double jitter() {
    return 1 - (double) shortest.toMillis() / longest.toMillis();
  }
}
