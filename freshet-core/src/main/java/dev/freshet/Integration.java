package dev.freshet;

import dev.freshet.behind.Backlog;
import dev.freshet.internal.read.ByHand;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.transaction.Standby;
import dev.freshet.internal.transaction.View;
import dev.freshet.internal.transaction.Witness;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.Write;
import dev.freshet.monitor.CacheStats;
import dev.freshet.spi.Key;
import dev.freshet.spi.Session;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What Freshet's own framework modules need of a node. <b>Not for applications:</b> it exposes
 * internal types, and may change in any release.
 */
public final class Integration {
  private final Freshet freshet;

  /** The hooks of one node. */
  public Integration(Freshet freshet) {
    this.freshet = freshet;
  }

  /**
   * Defines one of several value types under a name. They share entries and invalidations, and an
   * entry of another type is a miss.
   */
  public CacheBuilder<Object, Object> variant(String name, Type valueType) {
    var builder = new CacheBuilder<Object, Object>(freshet, name, Object.class, valueType);
    builder.variant = true;
    return builder;
  }

  /** Gives the observer each cache's name and statistics, now and as caches are defined. */
  public void observeCaches(BiConsumer<String, Supplier<CacheStats>> observer) {
    freshet.caches.observe(observer);
  }

  /** Like {@link #observeCaches}, for the queues of write-behind caches and counters. */
  public void observeBacklogs(BiConsumer<String, Backlog<?>> observer) {
    freshet.caches.observeBacklogs(observer);
  }

  /** The reads that {@link Cache} does not offer. */
  public static <K, V> Reader<K, V> reader(Cache<K, V> cache) {
    return ((DefaultCache<K, V>) cache).reader;
  }

  /** Whether the thread is outside all transactions, writes and loaders. */
  public boolean canChangeThread() {
    return freshet.reads.canChangeThread();
  }

  /** Whether the thread is in a transaction on a wrapped DataSource. */
  public boolean isInWatchedTransaction() {
    return freshet.transactions.caller().isWatched();
  }

  /** Whether what the thread reads now becomes part of another cached value. */
  public boolean isInLoader() {
    return freshet.reads.isInLoader();
  }

  /** Whether the value that the thread is loading has tags or rests on other entries. */
  public boolean loadHasDependencies() {
    return freshet.reads.currentLoadHasDependencies();
  }

  /** Like {@link Freshet#doNotCache}, for those of the load's keys whose rows are absent. */
  public void doNotCacheAbsence() {
    freshet.reads.vetoAbsenceInCurrentLoad();
  }

  /** Note this before an ORM session begins, for {@link #within}. */
  public View viewFromNow() {
    return freshet.transactions.viewFromNow();
  }

  /** Runs reads whose loaders may see rows as old as the view. */
  public <T extends @Nullable Object> T within(View view, Supplier<T> reads) {
    return freshet.transactions.within(view, reads);
  }

  /** Start this before a write whose value is to be {@linkplain ByHand#offer offered}. */
  public Witness witness() {
    return new Witness(freshet.node, freshet.transactions.caller());
  }

  /** Says that {@link #admitsPut} is going to be asked, before it first is. */
  public void expectPuts() {
    freshet.transactions.expectPuts();
  }

  /**
   * False if the key has been written since the thread last committed, so that a row of that commit
   * may be old. Start a {@link #witness} first, which covers the time from then on.
   */
  public <K> boolean admitsPut(Cache<K, ?> cache, K key) {
    return freshet.transactions.admitsPut(reader(cache).name(key), reader(cache).wideTag());
  }

  /** Start this before the first invalidation in a framework's transaction. */
  public Standby standby() {
    return freshet.transactions.standby();
  }

  /** Names keys of a cache, for a write that spans several. */
  public static <K> Targets keys(Cache<K, ?> cache, Collection<? extends K> keys) {
    return ((DefaultCache<K, ?>) cache).targets(keys);
  }

  /** Names all of a cache. */
  public static Targets everything(Cache<?, ?> cache) {
    return ((DefaultCache<?, ?>) cache).everything();
  }

  /** Names tags. */
  public static Targets tags(Collection<String> tags) {
    return Freshet.targets(tags);
  }

  /** Like {@link Cache#write}. */
  public <T extends @Nullable Object> T write(Targets targets, Supplier<T> action) {
    return freshet.transactions.write(targets, action);
  }

  /** Runs an action that may commit before it knows which keys under the tags to invalidate. */
  public <T extends @Nullable Object> T writeUnknown(List<Key> wideTags, Supplier<T> action) {
    return freshet.transactions.writeUnknown(wideTags, action);
  }

  /** Like {@link Cache#invalidate}. */
  public void invalidate(Targets targets) {
    freshet.transactions.invalidate(targets);
  }

  /**
   * Opens a write that is to be finished on another thread, whatever this one's transactions do.
   */
  public Session.Commit open(Targets targets) {
    if (targets.isEmpty()) {
      return outcome -> {};
    }
    freshet.node.requireOpen();
    Write write = freshet.invalidator.write(targets);
    write.open();
    return write;
  }
}
