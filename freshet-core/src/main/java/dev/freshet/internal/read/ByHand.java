package dev.freshet.internal.read;

import dev.freshet.internal.node.Link;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Lookup.Wanted;
import dev.freshet.internal.read.Request.Found;
import dev.freshet.internal.transaction.Witness;
import dev.freshet.spi.StoreException;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The halves of a read, for a framework that looks for a value and stores it in separate calls. */
public final class ByHand<K, V> {
  private final CacheState<K, V> cache;
  private final Node node;
  private final Link link;
  private final Finder<K, V> finder;
  private final Filler<K, V> filler;

  ByHand(CacheState<K, V> cache, Finder<K, V> finder, Filler<K, V> filler) {
    this.cache = cache;
    this.node = cache.node;
    this.link = node.link();
    this.finder = finder;
    this.filler = filler;
  }

  /** Like {@link Reader#nearHit}, but goes on to the store. Never loads, nor waits for a load. */
  public @Nullable Object peek(K key) {
    node.requireOpen();
    Request<K, V> request = cache.request(key);
    long start = node.clock().now();
    ReadingThread thread = cache.reads.thread();
    List<Request<K, V>> far = List.of(request);
    if (cache.settings.caches() && !thread.caller.hasWritten() && link.isTrusted(start)) {
      finder.findNear(far, start);
      far = Request.open(far);
      finder.findInStore(far, start);
    }
    cache.counters.count(far);
    if (thread.load != null) {
      thread.load.dependOn(request.copy);
    }

    return request.done ? request.value : Reader.MISS;
  }

  /**
   * Stores a value that this thread has just written, under the rule for old views: holding the
   * lease and the tokens, it asks the witness whether anyone else has written the key meanwhile.
   */
  public void offer(K key, @Nullable V value, Witness witness) {
    long start = node.clock().now();
    if (!cache.settings.caches()
        || cache.settings.valueTags() != null
        || !cache.reads.thread().isPlain()
        || !link.isTrusted(start)) {
      return;
    }
    Request<K, V> request = cache.request(key);
    Source<K, V> written =
        keys -> {
          if (!witness.sawOnlyOwnWrite(request.name, request.earlyTags, Stamping.OLDEST_VIEW)) {
            cache.reads.vetoCurrentLoad();
          }
          return Collections.singletonMap(key, value);
        };
    try {
      Lookup.inStore(cache, List.of(request), start, Wanted.UNEXPIRED);
      if (request.found == Found.NOTHING && !request.done) {
        filler.leaseAndLoad(List.of(request), written);
      }
    } catch (StoreException e) {
      // The write stands, and the next read loads the value.
    }
  }

  /** Whether this thread is inside a loader of the key, of this value type or another. */
  public boolean isLoading(K key) {
    Load load = cache.reads.thread().load;
    return load != null && load.loading(cache.name(key)) != null;
  }
}
