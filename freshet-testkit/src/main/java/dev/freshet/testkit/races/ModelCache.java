package dev.freshet.testkit.races;

import static dev.freshet.testkit.races.Step.Target.CACHE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.freshet.testkit.schedule.Scheduler;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A cache that all nodes share, like Redis. Each call is one atomic step, and throws a {@link
 * FaultException}, having done nothing, if the node is cut off. Values should be immutable.
 */
public final class ModelCache {
  /** The TTL of an entry that never expires. */
  public static final Duration NO_TTL = Duration.ofNanos(Scheduler.FOREVER);

  private static final Duration LONGEST_TTL = Duration.ofDays(365);

  private record Held(Object value, long expiresAt) {}

  private final Stage stage;
  private final Map<String, Held> entries = new TreeMap<>();

  private long longestTtl;
  private int tokens;

  ModelCache(Stage stage) {
    this.stage = stage;
  }

  /** Returns the key's value, or null. */
  public @Nullable Object get(String key) {
    Object value = begin("get " + key, key);
    stage.record(CACHE, "get " + key + ": " + (value == null ? "miss" : value));
    return value;
  }

  /** Stores the value, whatever is there. */
  public void set(String key, Object value, Duration ttl) {
    String command = "set " + key + "=" + value;
    begin(command, key);
    entries.put(key, held(value, ttl));
    stage.record(CACHE, command);
  }

  /** Stores the value if the key has none, and returns whether it did. */
  public boolean setIfAbsent(String key, Object value, Duration ttl) {
    return setIf("absent", old -> old == null, key, value, ttl);
  }

  /** Stores the value if the key holds the expected one, and returns whether it did. */
  public boolean compareAndSet(String key, Object expected, Object value, Duration ttl) {
    return setIf(expected.toString(), expected::equals, key, value, ttl);
  }

  /** Stores the row unless the key holds one of that version or higher. Returns whether it did. */
  public boolean setIfNewer(String key, Row row, Duration ttl) {
    return setIf(
        "newer",
        old -> !(old instanceof Row held) || held.version() < row.version(),
        key,
        row,
        ttl);
  }

  /** Adds one to a {@code Long} that starts from zero and never expires, and returns the sum. */
  public long increment(String key) {
    long count = (begin("increment " + key, key) instanceof Long old ? old : 0) + 1;
    entries.put(key, held(count, NO_TTL));
    stage.record(CACHE, "increment " + key);
    return count;
  }

  /** Removes the key's value. */
  public void delete(String key) {
    begin("delete " + key, key);
    entries.remove(key);
    stage.record(CACHE, "delete " + key);
  }

  /** A value that nobody else will be given, to use as a lease. This is not a step. */
  public String newLease() {
    return "lease" + ++tokens;
  }

  long longestTtl() {
    return longestTtl;
  }

  String describe() {
    dropExpired();
    return entries.entrySet().stream()
        .map(entry -> entry.getKey() + "=" + entry.getValue().value())
        .collect(joining(" "));
  }

  private boolean setIf(
      String condition, Predicate<@Nullable Object> test, String key, Object value, Duration ttl) {
    String command = "set " + key + "=" + value + " if " + condition;
    boolean passes = test.test(begin(command, key));
    if (passes) {
      entries.put(key, held(value, ttl));
    }
    stage.record(CACHE, command + (passes ? "" : ": no"));
    return passes;
  }

  /** Lets a stall or a fault come before the command, and returns what the key holds then. */
  private @Nullable Object begin(String command, String key) {
    stage.beforeCommand(command);
    dropExpired();
    if (entries.containsKey(key)) {
      stage.mayEvict(key, () -> entries.remove(key));
    }
    Held held = entries.get(key);
    return held == null ? null : held.value();
  }

  private Held held(Object value, Duration ttl) {
    requireNonNull(value, "A cached value is null. Delete the key instead.");
    if (ttl.equals(NO_TTL)) {
      return new Held(value, Scheduler.FOREVER);
    }
    if (ttl.isNegative() || ttl.isZero() || ttl.compareTo(LONGEST_TTL) > 0) {
      throw new IllegalArgumentException(
          "The TTL is " + ttl + ". Give a positive one of up to 365 days, or NO_TTL.");
    }
    longestTtl = Math.max(longestTtl, ttl.toNanos());
    return new Held(value, stage.scheduler.now() + ttl.toNanos());
  }

  private void dropExpired() {
    entries.values().removeIf(held -> held.expiresAt() <= stage.scheduler.now());
  }
}
