package dev.freshet;

import dev.freshet.behind.Counter;
import dev.freshet.behind.CounterTable;
import dev.freshet.behind.QueueOptions;
import dev.freshet.codec.TypeRef;
import dev.freshet.internal.behind.Lines;
import dev.freshet.internal.behind.QueuedCounter;
import dev.freshet.internal.journal.LocalQueues;
import dev.freshet.internal.node.Keys;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.node.SystemEnvironment;
import dev.freshet.internal.read.Reads;
import dev.freshet.internal.transaction.Transactions;
import dev.freshet.internal.write.Invalidator;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.monitor.CacheStats;
import dev.freshet.monitor.NodeStats;
import dev.freshet.spi.Database;
import dev.freshet.spi.Key;
import dev.freshet.spi.Queues;
import dev.freshet.spi.StoreException;
import java.util.Collection;
import java.util.Collections;
import java.util.SortedMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One node: an application instance's connection to the store, and the maker of its caches.
 * Thread-safe. Keep one for the life of the application.
 *
 * <pre>{@code
 * Freshet freshet = Freshet.connect("redis://localhost:6379");
 * Cache<Long, Product> products = freshet.cache("product", Long.class, Product.class).build(db::find);
 *
 * Product product = products.get(42L);
 * products.write(42L, () -> db.updatePrice(42L, price));
 * }</pre>
 */
public final class Freshet implements AutoCloseable {
  final Node node;
  final Transactions transactions;
  final Reads reads;
  final Registry caches;
  final Lines lines;
  final Executor executor;
  final boolean ownsExecutor;

  private final String namespace;
  final Invalidator invalidator;
  private final @Nullable LocalQueues ownQueues;
  private final ExecutorService ownExecutor = SystemEnvironment.boundedPool("freshet-async");
  private final AtomicBoolean closed = new AtomicBoolean();

  Freshet(Node node, FreshetBuilder options, @Nullable LocalQueues ownQueues) {
    this.ownQueues = ownQueues;
    this.node = node;
    this.namespace = options.namespace;
    this.invalidator = new Invalidator(node, options.refuseDegradedWrites);
    this.transactions = new Transactions(node, invalidator, options.namespace);
    this.reads = new Reads(node, transactions, options.outageLoads, options.outageQueue);
    this.caches = new Registry(node);
    Queues queues = node.store() instanceof Queues inStore ? inStore : ownQueues;
    this.lines = new Lines(node, invalidator, transactions, reads, options.namespace, queues);
    this.ownsExecutor = options.executor == null;
    this.executor = options.executor != null ? options.executor : ownExecutor;
    node.link().observe(invalidator);
    try {
      node.log().syncNow();
    } catch (StoreException e) {
      if (e.kind() == StoreException.Kind.MISCONFIGURED) {
        close();
        throw e;
      }
    }
  }

  /** Starts a node with no server, for an application that runs as one instance. */
  public static Freshet embedded() {
    return builder().build();
  }

  /** Starts a node on a store such as {@code redis://localhost:6379}. See {@link #builder}. */
  public static Freshet connect(String uri) {
    return builder().store(uri).build();
  }

  /** Configures a node. */
  public static FreshetBuilder builder() {
    return new FreshetBuilder();
  }

  /** Defines a cache. Nodes that use the same name share its entries. */
  public <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, Class<V> valueType) {
    return new CacheBuilder<>(this, name, keyType, valueType);
  }

  /** Defines a cache of a generic type: {@code new TypeRef<List<Product>>() {}}. */
  public <K, V> CacheBuilder<K, V> cache(String name, Class<K> keyType, TypeRef<V> valueType) {
    return new CacheBuilder<>(
        this, name, keyType, Arguments.present(valueType, "The value type").type());
  }

  /** Like {@link #counter(String, Class, CounterTable, QueueOptions)} with the default options. */
  public <K> Counter<K> counter(String name, Class<K> keyType, CounterTable<K> table) {
    return counter(name, keyType, table, new QueueOptions());
  }

  /** Defines a counter. Nodes that use the same name share its counts; no cache may have it. */
  public <K> Counter<K> counter(
      String name, Class<K> keyType, CounterTable<K> table, QueueOptions options) {
    node.requireOpen();
    Arguments.present(table, "The counter's table");
    QueueOptions.Values chosen = Arguments.present(options, "options").values();
    var totals = cache(name, keyType, CounterTable.Total.class).define(null);
    Counter<K> counter = new QueuedCounter<>(lines, totals.subject(), chosen, table);
    caches.addBacklog(name, counter.backlog());
    return counter;
  }

  /**
   * Tags the value that the calling loader is about to return.
   *
   * @throws IllegalStateException outside a loader
   */
  public void tag(String tag) {
    reads.tagCurrentLoad(tag);
  }

  /**
   * Keeps the value that the calling loader is about to return from being cached, or given to any
   * other caller. A value that is built from it is not cached either.
   *
   * @throws IllegalStateException outside a loader
   */
  public void doNotCache() {
    reads.vetoCurrentLoad();
  }

  /**
   * Like {@link Cache#invalidate} for every value with this tag, in any cache, in the time of one
   * write.
   */
  public void invalidateTag(String tag) {
    invalidateTags(Collections.singletonList(tag));
  }

  /** Like {@link #invalidateTag} for many tags, with one wait for all of them. */
  public void invalidateTags(Collection<String> tags) {
    transactions.invalidate(targets(tags));
  }

  /** Like {@link Cache#write} for every value with any of these tags. */
  public <X extends Exception> void writeTags(Collection<String> tags, Action<X> action) throws X {
    transactions.write(targets(tags), Loaders.supplier(action));
  }

  static Targets targets(Collection<String> tags) {
    return Targets.of(
        Arguments.present(tags, "tags").stream().map(Keys::tag).toList(), WriteRule.STRICT);
  }

  /** What this node has done so far. */
  public NodeStats stats() {
    return invalidator.stats();
  }

  /** What each of this node's caches has done so far, by name. */
  public SortedMap<String, CacheStats> cacheStats() {
    return caches.stats();
  }

  /** A new hook for one database. For integrations, such as the wrapped DataSource. */
  public Database database() {
    node.requireOpen();
    return transactions.database();
  }

  /** The name that keeps this application's entries apart from others' on a server. */
  public String namespace() {
    return namespace;
  }

  /**
   * Invalidates entries and tags for commits that are already visible. For integrations that keep
   * their own record of what is due, such as change data capture: the keys are never owed, and a
   * normal return means that the store has them and that no node serves what they replaced.
   *
   * @throws StoreException if the store may not have them, and the caller has to try again
   */
  public void deliver(Collection<Key> keys) {
    node.requireOpen();
    invalidator.deliver(keys);
  }

  /**
   * Drains the queues and delivers what the node owes, if it can, and releases its connections and
   * threads.
   */
  @Override
  public void close() {
    if (closed.compareAndSet(false, true)) {
      try {
        lines.drain();
        invalidator.flush();
      } finally {
        node.link().close();
        ownExecutor.shutdown();
        node.environment().close();
        node.store().close();
        if (ownQueues != null) {
          ownQueues.close();
        }
      }
    }
  }
}
