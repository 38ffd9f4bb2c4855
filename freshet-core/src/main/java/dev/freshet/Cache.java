package dev.freshet;

import dev.freshet.behind.Backlog;
import dev.freshet.monitor.CacheStats;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One kind of row, cached in process memory and in the store. <b>Once a write has returned, no read
 * that starts later, on any node, returns an older value.</b>
 *
 * <p>Thread-safe. Values are the caller's to keep: an immutable one is shared, and anything else is
 * a copy. Whatever a loader or an action throws reaches the caller as itself, checked or not, and a
 * failed load is never cached. An unreachable store fails nothing: reads go to the loader, and
 * writes are delivered when it is back.
 *
 * @param <K> the type of keys, which are never null
 * @param <V> the type of values; null stands for an absent row
 */
public interface Cache<K, V> {
  /** The name that it was defined with. */
  String name();

  /**
   * Read-through: returns the value, from the cache's own loader if it is not cached. Concurrent
   * misses of a key, on all nodes, share one load.
   *
   * @throws IllegalStateException if the cache was built without a loader
   */
  @Nullable V get(K key);

  /** Cache-aside: like {@link #get(Object)}, with a loader for this call. */
  <X extends Exception> @Nullable V get(K key, Loader<? super K, ? extends V, X> loader) throws X;

  /**
   * Returns the values in the order of their keys, leaving out absent rows. The store is asked
   * once, and a bulk loader is called once with the keys that it lacks.
   */
  Map<K, V> getAll(Collection<? extends K> keys);

  /** Like {@link #getAll(Collection)}, with a loader for this call. */
  <X extends Exception> Map<K, V> getAll(Collection<? extends K> keys, BulkLoader<K, V, X> loader)
      throws X;

  /**
   * Like {@link #get(Object)}, without blocking. A near hit is complete at once, and anything else
   * runs on the node's executor. Inside a transaction, a write or a loader it runs on the calling
   * thread, because the read belongs to that.
   */
  CompletableFuture<@Nullable V> getAsync(K key);

  /** Like {@link #getAsync(Object)}, with a loader for this call. */
  CompletableFuture<@Nullable V> getAsync(K key, Loader<? super K, ? extends V, ?> loader);

  /** Like {@link #getAll(Collection)}, run as {@link #getAsync(Object)} is. */
  CompletableFuture<Map<K, V>> getAllAsync(Collection<? extends K> keys);

  /** Calls the cache's loader whatever is cached, and stores nothing: stock at checkout, say. */
  @Nullable V getUncached(K key);

  /**
   * Write-around: runs an action that changes the key's row. Nothing is cached for the key while it
   * runs, so even a crash after its commit leaves nothing stale. Inside a transaction on a wrapped
   * DataSource, all this happens around that transaction's commit instead.
   *
   * @throws dev.freshet.error.WriteRefusedException before running the action, if the store is
   *     unreachable and the node {@linkplain FreshetBuilder#refuseDegradedWrites refuses} to go on
   */
  <X extends Exception> void write(K key, Action<X> action) throws X;

  /** Like {@link #write(Object, Action)}, returning the action's result. */
  <T extends @Nullable Object, X extends Exception> T write(K key, Call<T, X> action) throws X;

  /** Like {@link #write(Object, Action)} for many keys, with one wait for all of them. */
  <X extends Exception> void writeAll(Collection<? extends K> keys, Action<X> action) throws X;

  /**
   * Sets the key's row through the cache's {@link Writer}. With {@link CacheBuilder#writeThrough},
   * whatever the writer throws reaches the caller as itself, checked or not. With {@link
   * CacheBuilder#writeBehind}, it returns once the write is queued.
   *
   * @throws dev.freshet.error.WriteRefusedException if the queue is unreachable; nothing changed
   * @throws dev.freshet.error.OverloadedException if the queue stays full; nothing changed
   * @throws dev.freshet.error.WriteInDoubtException if the write may or may not be queued
   * @throws IllegalStateException if the cache was built without a writer
   */
  void put(K key, V value);

  /** Like {@link #put} for many rows. If it fails, some of them may have been written. */
  void putAll(Map<? extends K, ? extends V> rows);

  /** Like {@link #put}, deleting the key's row. */
  void remove(K key);

  /**
   * Waits until each write that any node has queued so far is in the database, or is a dead letter.
   * Does nothing unless the cache is written behind.
   *
   * @throws dev.freshet.error.FreshetException if that takes longer than the flush timeout
   */
  void flush();

  /**
   * The writes that the database lacks, dead letters included.
   *
   * @throws IllegalStateException unless the cache is written behind
   */
  Backlog<K> backlog();

  /**
   * Drops the key's value on every node. Inside a transaction on a wrapped DataSource, it does so
   * at the commit and is as safe as {@link #write}. Otherwise call it after the commit, and know
   * that a crash between the two leaves the old value until it expires.
   */
  void invalidate(K key);

  /**
   * Like {@link #invalidate(Object)}, and keeps rows below this version from being cached.
   *
   * @throws IllegalStateException if the cache is not {@linkplain CacheBuilder#versionedBy
   *     versioned}
   */
  void invalidate(K key, long version);

  /** Like {@link #invalidate(Object)} for many keys, with one wait for all of them. */
  void invalidateAll(Collection<? extends K> keys);

  /** Like {@link #invalidate(Object)} for every key, in the time of one write. */
  void invalidateAll();

  /**
   * Loads those of the keys that are not cached, on the calling thread and no faster than the rate.
   *
   * @return false if it stopped short, because another node is warming this cache or the store is
   *     unreachable
   */
  boolean warmUp(Iterable<? extends K> keys, int keysPerSecond);

  /** What this cache has done on this node so far. */
  CacheStats stats();
}
