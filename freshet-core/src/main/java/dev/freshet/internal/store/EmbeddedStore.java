package dev.freshet.internal.store;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.freshet.internal.store.Held.Lease;
import dev.freshet.internal.store.Held.Mark;
import dev.freshet.internal.store.Held.Value;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The store in process memory. It starts no threads, and reads time only from the given clock. */
public final class EmbeddedStore implements Store {
  /** Roughly what the objects around one entry take on the heap. */
  private static final int OVERHEAD_BYTES = 200;

  /** Keeps deadlines comparable by subtraction. */
  private static final Duration LONGEST_TTL = Duration.ofNanos(Long.MAX_VALUE / 2);

  private static final byte[] NO_PAYLOAD = {};

  private final LongSupplier nanoClock;
  private final long maxBytes;
  private final Cache<Key, Held> entries;
  private final Ring log;

  /** Creates an empty store that evicts entries to stay within about {@code maxBytes} of heap. */
  public EmbeddedStore(LongSupplier nanoClock, long maxBytes) {
    this(nanoClock, maxBytes, new Ring());
  }

  private EmbeddedStore(LongSupplier nanoClock, long maxBytes, Ring log) {
    this.nanoClock = nanoClock;
    this.maxBytes = maxBytes;
    this.log = log;
    this.entries =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .ticker(nanoClock::getAsLong)
            .maximumWeight(maxBytes)
            .weigher(EmbeddedStore::weigh)
            .expireAfter(
                Expiry.<Key, Held>writing(
                    (key, held) -> Duration.ofNanos(held.nanosLeft(nanoClock.getAsLong()))))
            .build();
  }

  @Override
  public List<Entry> fetch(List<Key> keys) {
    List<Entry> found = new ArrayList<>(keys.size());
    for (Key key : keys) {
      found.add(toEntry(entries.getIfPresent(key)));
    }
    return found;
  }

  @Override
  public List<Entry> lease(List<Claim> claims, long token, Duration ttl) {
    List<Entry> after = new ArrayList<>(claims.size());
    for (Claim claim : claims) {
      Change grant =
          (held, now) ->
              held == null || isValue(held, claim.replacing())
                  ? new Lease(token, deadline(now, ttl))
                  : held;
      after.add(toEntry(change(claim.key(), grant)));
    }
    return after;
  }

  @Override
  public void fill(List<Fill> fills) {
    for (Fill fill : fills) {
      change(
          fill.key(),
          (held, now) ->
              isLease(held, fill.expected()) || isValue(held, fill.expected())
                  ? new Value(fill.token(), fill.payload(), deadline(now, fill.ttl()))
                  : held);
    }
  }

  @Override
  public void release(List<Key> keys, long token) {
    changeAll(keys, (held, now) -> isLease(held, token) ? null : held);
  }

  @Override
  public void extend(List<Key> keys, long token, Duration ttl) {
    changeAll(
        keys,
        (held, now) -> {
          if (held instanceof Mark mark && mark.has(token, now)) {
            return mark.with(token, deadline(now, ttl), now);
          }
          return isLease(held, token) ? new Lease(token, deadline(now, ttl)) : held;
        });
  }

  @Override
  public List<Entry> stamp(List<Key> tags, long token, Duration ttl) {
    Change stamp =
        (held, now) -> {
          long deadline = deadline(now, ttl);
          if (held instanceof Value value && value.deadline() - deadline < 0) {
            return new Value(value.token(), value.payload(), deadline);
          }
          return held == null ? new Value(token, NO_PAYLOAD, deadline) : held;
        };
    return tags.stream().map(tag -> toEntry(change(tag, stamp))).toList();
  }

  @Override
  public void mark(List<Key> keys, long writer, Duration ttl) {
    changeAll(keys, (held, now) -> markOf(held).with(writer, deadline(now, ttl), now));
  }

  @Override
  public boolean unmark(List<Key> keys, long writer) {
    AtomicBoolean repaired = new AtomicBoolean();
    changeAll(
        keys,
        (held, now) -> {
          Mark mark = markOf(held);
          if (!mark.has(writer, now)) {
            repaired.set(true);
          }
          return mark.without(writer, now);
        });
    return repaired.get();
  }

  @Override
  public Log.Tail append(List<Key> keys) {
    return log.append(keys);
  }

  @Override
  public Log.Page sync(Log.Tail from, long token, Duration windowIfNew) {
    return log.sync(from, token, windowIfNew);
  }

  @Override
  public boolean isShared() {
    return false;
  }

  /** Drops every entry and the log. */
  @Override
  public void close() {
    entries.invalidateAll();
    log.drop();
  }

  /** Drops one entry, as eviction would. */
  public void evict(Key key) {
    entries.invalidate(key);
  }

  /** Drops the log, as eviction would. */
  public void evictLog() {
    log.drop();
  }

  /** The keys that hold anything, sorted by their text. */
  public List<Key> keys() {
    return entries.asMap().keySet().stream().sorted(Comparator.comparing(Key::text)).toList();
  }

  /** An independent snapshot of the entries and the log, on the same clock. */
  public EmbeddedStore copy() {
    EmbeddedStore copy = new EmbeddedStore(nanoClock, maxBytes, log.copy());
    copy.entries.putAll(entries.asMap());
    return copy;
  }

  /** One key's part of a step. Null stands for absent. */
  private interface Change {
    @Nullable Held apply(@Nullable Held held, long now);
  }

  private void changeAll(List<Key> keys, Change change) {
    for (Key key : keys) {
      change(key, change);
    }
  }

  private @Nullable Held change(Key key, Change change) {
    return entries
        .asMap()
        .compute(
            key,
            (unused, held) -> {
              long now = nanoClock.getAsLong();
              return change.apply(held == null || held.nanosLeft(now) <= 0 ? null : held, now);
            });
  }

  private Entry toEntry(@Nullable Held held) {
    long now = nanoClock.getAsLong();
    return held == null || held.nanosLeft(now) <= 0 ? Entry.ABSENT : held.toEntry(now);
  }

  private static boolean isLease(@Nullable Held held, long token) {
    return held instanceof Lease lease && lease.token() == token;
  }

  private static boolean isValue(@Nullable Held held, long token) {
    return held instanceof Value value && value.token() == token;
  }

  private static Mark markOf(@Nullable Held held) {
    return held instanceof Mark mark ? mark : Mark.EMPTY;
  }

  private static long deadline(long now, Duration ttl) {
    return now + (ttl.compareTo(LONGEST_TTL) < 0 ? ttl : LONGEST_TTL).toNanos();
  }

  private static int weigh(Key key, Held held) {
    long payload = held instanceof Value value ? value.payload().length : 0;
    return (int) Math.min(Integer.MAX_VALUE, OVERHEAD_BYTES + payload + key.text().length());
  }
}
