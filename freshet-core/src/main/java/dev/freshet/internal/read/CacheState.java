package dev.freshet.internal.read;

import dev.freshet.internal.key.KeyFormat;
import dev.freshet.internal.node.Keys;
import dev.freshet.internal.node.LogFollower;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.value.Frozen;
import dev.freshet.internal.value.ValueFormat;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One cache on one node, as each stage of a read sees it. */
final class CacheState<K, V> {
  final Reads reads;
  final Node node;
  final Settings<K, V> settings;
  final ValueFormat<V> values;
  final NearTier<V> near;
  final Samples<K> samples;
  final Legend legend = new Legend(this);
  final Counters counters = new Counters();
  final Key wideTag;
  final long staleness;

  private final LogFollower log;
  private final KeyFormat<K> keys;
  private final boolean keysAreOwnIdentity;
  private final String prefix;

  CacheState(Reads reads, Settings<K, V> settings, KeyFormat<K> keys, ValueFormat<V> values) {
    this.reads = reads;
    this.node = reads.node;
    this.log = node.log();
    this.settings = settings;
    this.keys = keys;
    this.keysAreOwnIdentity = keys.isOwnIdentity();
    this.values = values;
    this.near = new NearTier<>(settings.nearSize(), settings.nearBytes());
    this.samples = new Samples<>(settings, near);
    this.wideTag = Keys.wholeCache(settings.name());
    this.prefix = Keys.entryPrefix(settings.name());
    this.staleness = settings.maxStaleness().toNanos();
  }

  Object nearKey(K key) {
    requireKey(key);
    return keysAreOwnIdentity ? key : keys.identity(key);
  }

  Key name(K key) {
    requireKey(key);
    return new Key(prefix + keys.text(key));
  }

  Request<K, V> request(K key) {
    return new Request<>(key, nearKey(key), name(key));
  }

  private void requireKey(@Nullable K key) {
    if (key == null) {
      throw new NullPointerException(
          "Cache '" + settings.name() + "' was given a null key. Check for null before calling.");
    }
  }

  List<Key> earlyTags(Request<K, V> request) {
    Key wide = node.store().copyFor(wideTag, request.name);
    if (settings.keyTags() == null) {
      return List.of(wide);
    }
    Set<Key> tags = new LinkedHashSet<>(List.of(wide));
    addTags(tags, settings.keyTags().apply(request.key), request.name);
    return List.copyOf(tags);
  }

  void addTags(Set<Key> tags, @Nullable Collection<String> names, Key entry) {
    if (names == null) {
      throw new NullPointerException(
          "The tags of cache '" + settings.name() + "' are null. Return an empty list for none.");
    }
    for (String name : names) {
      addTag(tags, Keys.tag(name), entry);
    }
  }

  void addTag(Set<Key> tags, Key tag, Key entry) {
    tags.add(tag);
    tags.add(node.store().copyFor(Keys.ALL_TAGS, entry));
  }

  /** The TTL of the request's value in nanoseconds, less a random share of the jitter. */
  long lifeOf(Request<K, V> request) {
    Duration ttl = settings.ttl();
    if (request.value == null) {
      ttl = settings.absentTtl();
    } else if (settings.entryTtl() != null) {
      ttl = settings.entryTtl().apply(request.key, request.value);
      Settings.requireDuration(ttl, "The TTL of an entry of cache '" + settings.name() + "'");
      ttl = ttl.compareTo(settings.longestTtl()) < 0 ? ttl : settings.longestTtl();
    }
    return (long) (ttl.toNanos() * (1 - settings.jitter() * random()));
  }

  /** Uniform over (0, 1]. */
  double random() {
    return ((node.environment().token() >>> 11) + 1) * 0x1.0p-53;
  }

  void notCached(Request<K, V> request, String reason) {
    counters.notCached.increment();
    node.reporter().report(new Event.NotCached(settings.name(), keyText(request.name), reason));
  }

  String keyText(Key name) {
    return name.text().substring(prefix.length());
  }

  void keep(Request<K, V> request, Copy<V> copy) {
    samples.add(request.key, copy);
    near.put(request.nearKey, copy);
  }

  /**
   * Whether a read that began then, and is no loader's input, can have the copy at once.
   *
   * <p>A copy stays legal for a moment after a write has reached it. One read is turned away when
   * the write has closed, and brings the new value while the others go on with the old. A hot key's
   * readers then neither meet the mark nor queue for the load.
   */
  boolean isHit(Copy<V> copy, long readStart) {
    return readStart < copy.expiresAt
        && log.isFresh(readStart, staleness)
        && (copy.isUntouched(log)
            || (copy.isStillLegal(log, readStart) && !copy.isWorthRenewing(log)));
  }

  /**
   * Whether a read that began then may have the copy, syncing first if it has to.
   *
   * @param mayBeOld whether one that a write has reached will do, if the write cannot have returned
   * @throws dev.freshet.spi.StoreException if the sync fails
   */
  boolean isCurrent(Copy<V> copy, long readStart, boolean mayBeOld) {
    if (readStart >= copy.expiresAt || !isKnownGood(copy, readStart, mayBeOld)) {
      return false;
    }
    log.catchUp(readStart, staleness);
    return isKnownGood(copy, readStart, mayBeOld);
  }

  private boolean isKnownGood(Copy<V> copy, long readStart, boolean mayBeOld) {
    return copy.isUntouched(log) || (mayBeOld && copy.isStillLegal(log, readStart));
  }

  /** Resolves the request with a value of its own. Returns false if none can be made any more. */
  boolean handOut(Request<K, V> request, @Nullable Frozen<V> frozen, @Nullable Copy<V> copy) {
    V value = frozen == null ? null : values.copy(frozen);
    if (frozen == null || value != null) {
      request.resolve(value, copy);
    }
    return request.done;
  }
}
