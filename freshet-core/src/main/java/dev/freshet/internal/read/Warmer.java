package dev.freshet.internal.read;

import static dev.freshet.internal.node.Keepalive.LEASE_LIFE;

import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Keys;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Lookup.Wanted;
import dev.freshet.internal.read.Request.Found;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/**
 * Loads many keys ahead of their readers, on one node at a time and at a limited rate. Values go in
 * by the usual fill, so a write beats them, and the old ones stay readable meanwhile.
 */
public final class Warmer<K, V> {
  private static final int LARGEST_BATCH = 100;
  private static final long SECOND = Duration.ofSeconds(1).toNanos();

  private final CacheState<K, V> cache;
  private final Node node;
  private final Filler<K, V> filler;
  private final Source<K, V> source;

  Warmer(CacheState<K, V> cache, Filler<K, V> filler, Source<K, V> source) {
    this.cache = cache;
    this.node = cache.node;
    this.filler = filler;
    this.source = source;
  }

  /** Loads the keys that are not cached. Returns false if another node is, or the store fails. */
  public boolean warmUp(Iterable<? extends K> keys, int keysPerSecond) {
    node.requireOpen();
    if (!cache.reads.thread().isPlain()) {
      throw new IllegalStateException(
          "warmUp was called inside a transaction, write or loader. Call it on its own.");
    }
    Turn turn = new Turn("warm");
    try {
      return turn.take() && loadAll(keys.iterator(), keysPerSecond, Wanted.UNEXPIRED);
    } catch (StoreException e) {
      return false;
    } finally {
      turn.release();
    }
  }

  /** Loads keys that a write has just dropped, at once and whatever other nodes are warming. */
  public void fillNow(List<K> keys) {
    List<Request<K, V>> all = Request.distinct(keys.stream().map(cache::request).toList());
    for (int from = 0; from < all.size(); from += LARGEST_BATCH) {
      var batch = all.subList(from, Math.min(all.size(), from + LARGEST_BATCH));
      for (List<Request<K, V>> part : source.split(batch)) {
        if (node.link().isTrusted(node.clock().now())) {
          filler.leaseAndLoad(part, source);
        }
      }
    }
  }

  /** From now on, has some node replace the keys' values once per period. */
  public void reloadEvery(
      Duration period, Supplier<? extends Iterable<? extends K>> keys, int keysPerSecond) {
    new Reload(period, keys, keysPerSecond).after(0);
  }

  private boolean loadAll(Iterator<? extends K> keys, int keysPerSecond, Wanted wanted) {
    int batchSize = Math.max(1, Math.min(LARGEST_BATCH, keysPerSecond / 10));
    long notBefore = 0;
    while (keys.hasNext()) {
      if (notBefore > node.clock().now()) {
        node.clock().sleep(notBefore - node.clock().now());
      }
      long start = node.clock().now();
      if (!node.link().isTrusted(start)) {
        return false;
      }
      Map<Key, Request<K, V>> batch = new LinkedHashMap<>();
      while (keys.hasNext() && batch.size() < batchSize) {
        Request<K, V> request = cache.request(keys.next());
        batch.put(request.name, request);
      }
      int loaded = load(List.copyOf(batch.values()), start, wanted);
      notBefore = start + loaded * SECOND / keysPerSecond;
    }
    return true;
  }

  private int load(List<Request<K, V>> batch, long start, Wanted wanted) {
    Lookup.inStore(cache, batch, start, wanted);
    List<Request<K, V>> due =
        batch.stream().filter(r -> !r.done && r.found != Found.MARKED).toList();
    source.split(due).forEach(part -> filler.leaseAndLoad(part, source));
    List<Key> replaced =
        due.stream()
            .filter(r -> r.found == Found.OLD_VALUE && r.copy != null)
            .map(r -> r.name)
            .toList();
    if (!replaced.isEmpty()) {
      // A fill is not logged, so other nodes would keep their near copies until they expire.
      node.link().tryTo(replaced, store -> store.append(replaced));
    }
    return due.size();
  }

  /** A lease on the whole job. Losing it only lets two nodes do the same work. */
  private final class Turn {
    private final List<Key> key;
    private long token;
    private Entry found = Entry.ABSENT;

    Turn(String job) {
      this.key = List.of(Keys.beside(cache.wideTag, job));
    }

    boolean take() {
      found = node.link().call(key, this::lease);
      if (isMine()) {
        node.keepalive().hold(token, key, LEASE_LIFE, Clock.NEVER);
      }
      return isMine();
    }

    private Entry lease(Store store) {
      token = node.environment().token();
      var claim = new Store.Claim(key.get(0), Store.NO_TOKEN);
      return store.lease(List.of(claim), token, LEASE_LIFE).get(0);
    }

    private boolean isMine() {
      return found instanceof Entry.Leased lease && lease.token() == token;
    }

    /** Leaves a value in the lease's place, which keeps every node away until it expires. */
    void blockFor(Duration rest) {
      var done = new Store.Fill(key.get(0), token, node.environment().token(), new byte[0], rest);
      node.link().tryTo(key, store -> store.fill(List.of(done)));
    }

    void release() {
      if (isMine()) {
        node.keepalive().drop(token);
        node.link().tryTo(key, store -> store.release(key, token));
      }
    }
  }

  private final class Reload {
    private final Duration period;
    private final Supplier<? extends Iterable<? extends K>> keys;
    private final int keysPerSecond;
    private final long retry;

    Reload(Duration period, Supplier<? extends Iterable<? extends K>> keys, int keysPerSecond) {
      this.period = period;
      this.keys = keys;
      this.keysPerSecond = keysPerSecond;
      this.retry = Math.min(period.toNanos(), 10 * SECOND);
    }

    void after(long delay) {
      if (!node.link().isClosed()) {
        node.environment().schedule(this::start, delay);
      }
    }

    private void start() {
      try {
        node.environment().execute(() -> after(attempt()));
      } catch (RejectedExecutionException e) {
        after(retry);
      }
    }

    /** Returns how long to wait before the next attempt. */
    private long attempt() {
      Turn turn = new Turn("reload");
      try {
        if (turn.take() && loadAll(keys.get().iterator(), keysPerSecond, Wanted.NONE)) {
          turn.blockFor(period);
          return period.toNanos();
        }
        if (turn.found instanceof Entry.Value rest) {
          return rest.timeLeft().plusMillis(1).toNanos();
        }
      } catch (StoreException e) {
        // Reported as an outage.
      } catch (Exception e) {
        String task = "reload cache '" + cache.settings.name() + "'";
        node.reporter().report(new Event.BackgroundFailure(task, e));
      } finally {
        turn.release();
      }
      return retry;
    }
  }
}
