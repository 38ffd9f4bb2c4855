package dev.freshet.internal.read;

import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Request.Found;
import dev.freshet.internal.value.Frozen;
import dev.freshet.internal.value.UncacheableException;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One look at the store for a batch of keys: fetches their entries and checks their stamps. */
final class Lookup<K, V> {
  /** Which of the values that no write has reached the caller wants. */
  enum Wanted {
    UNEXPIRED,
    ANY,
    /** The caller is about to replace them. */
    NONE
  }

  private record Candidate<K, V>(
      Request<K, V> request, Entry.Value entry, Header header, int offset) {}

  private final CacheState<K, V> cache;
  private final Node node;
  private final Tokens tokens;
  private final Wanted wanted;

  // Noted in this order, and before any fetch: whatever they miss is in the log after `position`.
  final long position;
  private final boolean logIsFresh;
  private final long sentAt;

  /** Tokens that the store gave during this lookup. */
  private final Map<Key, Long> fetched = new HashMap<>();

  private @Nullable Key recalled;
  private long recalledToken;

  private Lookup(CacheState<K, V> cache, long readStart, Wanted wanted) {
    this.cache = cache;
    this.node = cache.node;
    this.tokens = cache.reads.tokens;
    this.wanted = wanted;
    this.position = node.log().position();
    this.logIsFresh = node.log().isFresh(readStart, cache.staleness);
    this.sentAt = node.clock().now();
  }

  /**
   * Resolves the requests that the store has a value for, and notes on the rest what it has.
   *
   * @throws StoreException if the store cannot be asked
   */
  static <K, V> void inStore(
      CacheState<K, V> cache, List<Request<K, V>> requests, long readStart, Wanted wanted) {
    new Lookup<>(cache, readStart, wanted).run(requests);
  }

  /** Begins a lookup whose entries will be the answer to another step, which is sent after this. */
  static <K, V> Lookup<K, V> before(CacheState<K, V> cache) {
    return new Lookup<>(cache, cache.node.clock().now(), Wanted.UNEXPIRED);
  }

  private void run(List<Request<K, V>> requests) {
    List<Key> keys = new ArrayList<>(requests.size() + 1);
    Set<Key> tags = new LinkedHashSet<>();
    for (Request<K, V> request : requests) {
      keys.add(request.name);
      request.earlyTags = cache.earlyTags(request);
      for (Key tag : request.earlyTags) {
        if (recall(tag) == Store.NO_TOKEN) {
          tags.add(tag);
        }
      }
    }
    judge(requests, fetch(keys, tags));
  }

  /** The requests must have their early tags. */
  void judge(List<Request<K, V>> requests, List<Entry> entries) {

    List<Candidate<K, V>> candidates = new ArrayList<>(requests.size());
    Set<Key> doubtful = new LinkedHashSet<>();
    for (int i = 0; i < requests.size(); i++) {
      Candidate<K, V> candidate = examine(requests.get(i), entries.get(i));
      if (candidate != null) {
        candidates.add(candidate);
        collectDoubtful(candidate.header(), doubtful);
      }
    }
    if (!doubtful.isEmpty()) {
      if (!logIsFresh) {
        node.log().syncSoon(); // So that the reads to come can trust what this one learns.
      }
      fetch(new ArrayList<>(), doubtful);
    }
    candidates.forEach(this::accept);
  }

  /** Fetches entries and tags in one step. */
  private List<Entry> fetch(List<Key> keys, Set<Key> tags) {
    int firstTag = keys.size();
    keys.addAll(tags);
    List<Entry> entries = node.link().call(keys, store -> store.fetch(keys));
    for (int i = firstTag; i < keys.size(); i++) {
      Tokens.Known known = tokens.learn(keys.get(i), entries.get(i), position, sentAt);
      fetched.put(keys.get(i), known == null ? Store.NO_TOKEN : known.token());
    }
    return entries;
  }

  private @Nullable Candidate<K, V> examine(Request<K, V> request, Entry entry) {
    request.position = position;
    request.wasDropped = false;
    request.valueToken = Store.NO_TOKEN;
    request.found = Found.NOTHING;
    if (entry instanceof Entry.Leased) {
      request.found = Found.LEASED;
    } else if (entry instanceof Entry.Writing) {
      request.found = Found.MARKED;
    } else if (entry instanceof Entry.Value value) {
      request.valueToken = value.token();
      ByteBuffer payload = ByteBuffer.wrap(value.payload());
      Header header = Header.read(payload, request.earlyTags.get(0));
      if (header != null && header.format() == cache.values.id()) {
        return new Candidate<>(request, value, header, payload.position());
      }
    }
    return null;
  }

  /** A stamp that differs from what the node recalls may be the newer of the two. */
  private void collectDoubtful(Header header, Set<Key> doubtful) {
    for (Stamp stamp : header.stamps()) {
      if (!fetched.containsKey(stamp.key()) && recall(stamp.key()) != stamp.token()) {
        doubtful.add(stamp.key());
      }
    }
  }

  private long recall(Key tag) {
    // The keys of a batch mostly have one tag, and the same.
    if (!tag.equals(recalled)) {
      Tokens.Known known = logIsFresh ? tokens.recall(tag, sentAt) : null;
      recalled = tag;
      recalledToken = known == null ? Store.NO_TOKEN : known.token();
    }
    return recalledToken;
  }

  private void accept(Candidate<K, V> candidate) {
    Request<K, V> request = candidate.request();
    Header header = candidate.header();
    for (Stamp stamp : header.stamps()) {
      // One that was not fetched matched what the node recalled.
      if (fetched.getOrDefault(stamp.key(), stamp.token()) != stamp.token()) {
        return;
      }
    }
    Entry.Value entry = candidate.entry();
    long expiresAt = sentAt + entry.timeLeft().toNanos() - header.grace();
    if (wanted == Wanted.NONE || (wanted == Wanted.UNEXPIRED && expiresAt <= sentAt)) {
      request.found = Found.OLD_VALUE;
      return;
    }
    try {
      Frozen<V> frozen =
          header.absent() ? null : cache.values.thaw(entry.payload(), candidate.offset());
      V value = frozen == null ? null : frozen.take();
      var copy = new Copy<>(request.name, entry.token(), header, frozen, expiresAt, position);
      cache.keep(request, copy);
      request.found = Found.VALUE;
      request.resolve(value, copy);
    } catch (UncacheableException e) {
      // A miss, and the load replaces it.
    }
  }
}
