package dev.freshet;

import dev.freshet.behind.Backlog;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.read.Settings;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.monitor.CacheStats;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A node's caches by name. */
final class Registry {
  private static final int MAX_CACHES = 10_000;
  private static final long SWEEP_PERIOD = Duration.ofMinutes(1).toNanos();

  /** After a review, the next waits this many times as long as it took. */
  private static final int REVIEW_REST = 9;

  /**
   * Everything about a cache but its loaders.
   *
   * @param variant whether other value types may share the name, and with it the entries
   */
  record Definition(
      Class<?> keyType,
      Type valueType,
      long format,
      Settings<?, ?> settings,
      WriteRule rule,
      boolean variant) {

    /** Names the first part that differs, or returns "" if none does. */
    String differenceFrom(Definition other) {
      boolean variants = variant && other.variant;
      if (!keyType.equals(other.keyType) || (!variants && !valueType.equals(other.valueType))) {
        return "key or value types";
      }
      if (!variants && format != other.format) {
        return "codecs or formats, or with and without writeBehind";
      }
      return settings.isLike(other.settings) && rule.equals(other.rule) ? "" : "options";
    }
  }

  private record Defined(Definition definition, Reader<?, ?> reader) {}

  private final Node node;
  private final Map<String, List<Defined>> caches = new ConcurrentHashMap<>();
  private final List<BiConsumer<String, Supplier<CacheStats>>> observers = new ArrayList<>();

  private final AtomicBoolean reviewing = new AtomicBoolean();

  private final Map<String, Backlog<?>> backlogs = new HashMap<>();
  private final List<BiConsumer<String, Backlog<?>>> backlogObservers = new ArrayList<>();

  Registry(Node node) {
    this.node = node;
    node.log().beforeForgetting(this::reviewSoon);
    node.environment().schedule(this::sweep, SWEEP_PERIOD);
  }

  /** Returns the name's reader, which is the given one unless it was defined like this before. */
  @SuppressWarnings("unchecked") // The definitions have the same key and value types.
  synchronized <K, V> Reader<K, V> define(Definition definition, Reader<K, V> reader) {
    String name = definition.settings().name();
    List<Defined> namesakes = caches.get(name);
    if (namesakes == null) {
      add(name, new Defined(definition, reader));
      return reader;
    }
    for (Defined earlier : namesakes) {
      String difference = definition.differenceFrom(earlier.definition());
      if (!difference.isEmpty()) {
        throw new IllegalStateException(
            "Cache '%s' is defined twice, with different %s. Build it once and share it, or rename one."
                .formatted(name, difference));
      } else if (definition.format() == earlier.definition().format()) {
        return (Reader<K, V>) earlier.reader();
      }
    }
    namesakes.add(new Defined(definition, reader));
    return reader;
  }

  private void add(String name, Defined first) {
    if (caches.size() >= MAX_CACHES) {
      throw new IllegalStateException(
          "There are already %d caches. Put what varies, such as a tenant, in keys and not in names."
              .formatted(MAX_CACHES));
    }
    List<Defined> namesakes = new CopyOnWriteArrayList<>(List.of(first));
    caches.put(name, namesakes);
    observers.forEach(observer -> observer.accept(name, () -> stats(namesakes)));
  }

  /** Shows the observer every name, those to come included. */
  synchronized void observe(BiConsumer<String, Supplier<CacheStats>> observer) {
    observers.add(observer);
    caches.forEach((name, namesakes) -> observer.accept(name, () -> stats(namesakes)));
  }

  synchronized void addBacklog(String name, Backlog<?> backlog) {
    if (backlogs.putIfAbsent(name, backlog) == null) {
      backlogObservers.forEach(observer -> observer.accept(name, backlog));
    }
  }

  synchronized void observeBacklogs(BiConsumer<String, Backlog<?>> observer) {
    backlogObservers.add(observer);
    backlogs.forEach(observer);
  }

  SortedMap<String, CacheStats> stats() {
    var stats = new TreeMap<String, CacheStats>();
    caches.forEach((name, namesakes) -> stats.put(name, stats(namesakes)));
    return Collections.unmodifiableSortedMap(stats);
  }

  private static CacheStats stats(List<Defined> namesakes) {
    return namesakes.stream()
        .map(defined -> defined.reader().stats())
        .reduce(CacheStats::plus)
        .orElseThrow();
  }

  private void sweep() {
    readers().forEach(Reader::removeExpired);
    node.environment().schedule(this::sweep, SWEEP_PERIOD);
  }

  private void reviewSoon() {
    if (reviewing.compareAndSet(false, true)) {
      node.environment().schedule(this::review, 0);
    }
  }

  /** Without this, a near copy that nobody reads during one lap of the log would be a miss. */
  private void review() {
    long start = node.clock().now();
    readers().forEach(Reader::reviewCopies);
    long rest = REVIEW_REST * (node.clock().now() - start);
    node.environment().schedule(() -> reviewing.set(false), rest);
  }

  private Stream<Reader<?, ?>> readers() {
    return caches.values().stream().flatMap(List::stream).map(Defined::reader);
  }
}
