package dev.freshet;

import dev.freshet.behind.Backlog;
import dev.freshet.internal.read.AsyncReads;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.read.Settings;
import dev.freshet.internal.read.Source;
import dev.freshet.internal.write.Changes;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.monitor.CacheStats;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Hands reads to the cache's {@link Reader} and writes to the thread's transactions. */
final class DefaultCache<K, V> implements Cache<K, V> {
  private final Strategy<K, V> strategy;
  private final Freshet freshet;
  private final Settings<K, V> settings;
  private final WriteRule rule;
  final Reader<K, V> reader;
  private final @Nullable Source<K, V> loader;
  private final @Nullable Source<K, V> bulkLoader;
  private final AsyncReads<K, V> async;

  DefaultCache(
      Strategy<K, V> strategy, @Nullable Source<K, V> loader, @Nullable Source<K, V> bulkLoader) {
    this.strategy = strategy;
    this.freshet = strategy.parts.freshet();
    this.settings = strategy.parts.settings();
    this.rule = strategy.parts.rule();
    this.reader = strategy.parts.reader();
    Source<K, V> single = loader == null ? null : strategy.source(loader);
    Source<K, V> bulk = bulkLoader == null ? null : strategy.source(bulkLoader);
    this.loader = single != null ? single : bulk;
    this.bulkLoader = bulk != null ? bulk : single;
    this.async = new AsyncReads<>(reader, this.loader, freshet.executor, freshet.ownsExecutor);
  }

  @Override
  public String name() {
    return settings.name();
  }

  @Override
  public @Nullable V get(K key) {
    Source<K, V> own = required(loader);
    Object hit = reader.nearHit(key, own);
    return hit != Reader.MISS ? value(hit) : reader.get(key, own, own);
  }

  @Override
  public <X extends Exception> @Nullable V get(K key, Loader<? super K, ? extends V, X> given) {
    Object hit = reader.nearHit(key, loader);
    return hit != Reader.MISS ? value(hit) : reader.get(key, source(given), loader);
  }

  @Override
  public Map<K, V> getAll(Collection<? extends K> keys) {
    return reader.getAll(Arguments.present(keys, "keys"), required(bulkLoader), loader);
  }

  @Override
  public <X extends Exception> Map<K, V> getAll(
      Collection<? extends K> keys, BulkLoader<K, V, X> given) {
    return reader.getAll(
        Arguments.present(keys, "keys"), strategy.source(Loaders.bulk(given)), loader);
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(K key) {
    return getAsyncFrom(key, required(loader));
  }

  @Override
  public CompletableFuture<@Nullable V> getAsync(K key, Loader<? super K, ? extends V, ?> given) {
    return getAsyncFrom(key, source(given));
  }

  private CompletableFuture<@Nullable V> getAsyncFrom(K key, Source<K, V> source) {
    Object hit = reader.nearHit(key, loader);
    return hit != Reader.MISS
        ? CompletableFuture.completedFuture(value(hit))
        : async.get(key, source);
  }

  @Override
  public CompletableFuture<Map<K, V>> getAllAsync(Collection<? extends K> keys) {
    List<K> snapshot = new ArrayList<>(Arguments.present(keys, "keys"));
    return async.run(() -> getAll(snapshot));
  }

  @Override
  public @Nullable V getUncached(K key) {
    return reader.getUncached(key, required(loader));
  }

  @Override
  public <X extends Exception> void write(K key, Action<X> action) {
    writeAll(Collections.singletonList(key), action);
  }

  @Override
  public <T extends @Nullable Object, X extends Exception> T write(K key, Call<T, X> action) {
    strategy.beforeAction();
    Targets targets = targets(Collections.singletonList(key));
    return freshet.transactions.write(targets, Loaders.supplier(action));
  }

  @Override
  public <X extends Exception> void writeAll(Collection<? extends K> keys, Action<X> action) {
    strategy.beforeAction();
    freshet.transactions.write(targets(keys), Loaders.supplier(action));
  }

  @Override
  public void put(K key, V value) {
    putAll(Collections.singletonMap(key, value));
  }

  @Override
  public void putAll(Map<? extends K, ? extends V> rows) {
    Map<K, V> snapshot = new LinkedHashMap<>(Arguments.present(rows, "rows"));
    if (snapshot.containsValue(null)) {
      throw new NullPointerException(
          "Cache '" + name() + "' was given a null value. To delete a row, call remove(key).");
    }
    strategy.apply(new Changes<>(Collections.unmodifiableMap(snapshot), Set.of()));
  }

  @Override
  public void remove(K key) {
    strategy.apply(new Changes<>(Map.of(), Collections.singleton(key)));
  }

  @Override
  public void flush() {
    strategy.flush();
  }

  @Override
  public Backlog<K> backlog() {
    return strategy.backlog();
  }

  @Override
  public void invalidate(K key) {
    invalidateAll(Collections.singletonList(key));
  }

  @Override
  public void invalidate(K key, long version) {
    if (settings.version() == null) {
      throw new IllegalStateException(
          "Cache '" + name() + "' does not know its rows' versions. Build it with versionedBy.");
    }
    reader.announceVersion(key, version);
    invalidate(key);
  }

  @Override
  public void invalidateAll(Collection<? extends K> keys) {
    freshet.transactions.invalidate(targets(keys));
  }

  @Override
  public void invalidateAll() {
    freshet.transactions.invalidate(everything());
  }

  Targets everything() {
    return Targets.of(List.of(reader.wideTag()), rule);
  }

  @Override
  public boolean warmUp(Iterable<? extends K> keys, int keysPerSecond) {
    Arguments.present(keys, "keys");
    Arguments.atLeast(1, keysPerSecond, "keysPerSecond");
    return !settings.caches() || reader.warmer(required(bulkLoader)).warmUp(keys, keysPerSecond);
  }

  @Override
  public CacheStats stats() {
    return reader.stats();
  }

  @Override
  public String toString() {
    return "Cache[" + name() + "]";
  }

  private Source<K, V> source(Loader<? super K, ? extends V, ?> given) {
    return strategy.source(Loaders.single(given));
  }

  Targets targets(Collection<? extends K> keys) {
    return strategy.parts.targets(keys);
  }

  private Source<K, V> required(@Nullable Source<K, V> source) {
    if (source == null) {
      throw new IllegalStateException(
          "Cache '" + name() + "' has no loader. Pass one with the key, or to build(loader).");
    }
    return source;
  }

  @SuppressWarnings("unchecked") // Anything but MISS is one of this reader's values.
  private @Nullable V value(@Nullable Object hit) {
    return (V) hit;
  }
}
