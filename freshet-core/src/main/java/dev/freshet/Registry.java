package dev.freshet;

import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.read.Settings;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.monitor.CacheStats;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A node's caches by name. */
final class Registry {
  private static final int MAX_CACHES = 10_000;
  private static final long SWEEP_PERIOD = Duration.ofMinutes(1).toNanos();

  /** Everything about a cache but its loaders. */
  record Definition(
      Class<?> keyType, Type valueType, long format, Settings<?, ?> settings, WriteRule rule) {

    /** Names the first part that differs, or returns "" if none does. */
    String differenceFrom(Definition other) {
      if (!keyType.equals(other.keyType) || !valueType.equals(other.valueType)) {
        return "key or value types";
      }
      if (format != other.format) {
        return "codecs or formats, or with and without writeBehind";
      }
      return settings.isLike(other.settings) && rule.equals(other.rule) ? "" : "options";
    }
  }

  private record Defined(Definition definition, Reader<?, ?> reader) {}

  private final Node node;
  private final Map<String, Defined> caches = new ConcurrentHashMap<>();

  Registry(Node node) {
    this.node = node;
    node.environment().schedule(this::sweep, SWEEP_PERIOD);
  }

  /** Returns the name's reader, which is the given one unless the name was defined before. */
  @SuppressWarnings("unchecked") // The definitions have the same key and value types.
  <K, V> Reader<K, V> define(Definition definition, Reader<K, V> reader) {
    String name = definition.settings().name();
    if (caches.size() >= MAX_CACHES && !caches.containsKey(name)) {
      throw new IllegalStateException(
          "There are already %d caches. Put what varies, such as a tenant, in keys and not in names."
              .formatted(MAX_CACHES));
    }
    Defined earlier = caches.putIfAbsent(name, new Defined(definition, reader));
    if (earlier == null) {
      return reader;
    }
    String difference = definition.differenceFrom(earlier.definition());
    if (!difference.isEmpty()) {
      throw new IllegalStateException(
          "Cache '%s' is defined twice, with different %s. Build it once and share it, or rename one."
              .formatted(name, difference));
    }
    return (Reader<K, V>) earlier.reader();
  }

  SortedMap<String, CacheStats> stats() {
    var stats = new TreeMap<String, CacheStats>();
    caches.forEach((name, defined) -> stats.put(name, defined.reader().stats()));
    return Collections.unmodifiableSortedMap(stats);
  }

  private void sweep() {
    caches.values().forEach(defined -> defined.reader().removeExpired());
    node.environment().schedule(this::sweep, SWEEP_PERIOD);
  }
}
