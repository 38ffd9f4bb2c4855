package dev.freshet.internal.read;

import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One key on its way through a read: what the store last said of it, and then its result. */
final class Request<K, V> {
  enum Found {
    /** The store has not been asked since the read last waited. */
    UNKNOWN,
    /** Nothing usable, so the read may take a lease. */
    NOTHING,
    /** A value that no write has reached, but that has expired or is due for a refresh. */
    OLD_VALUE,
    LEASED,
    MARKED,
    /** A value that it could use. */
    VALUE
  }

  final K key;
  final Object nearKey;
  final Key name;

  /** The request that stands for this one, if a batch names its entry twice. */
  Request<K, V> first = this;

  /** The tags that are known before the load, the cache's wide tag first. */
  List<Key> earlyTags = List.of();

  Found found = Found.UNKNOWN;

  /** The token of the value in the store, if there was one that the read could not use. */
  long valueToken = Store.NO_TOKEN;

  /** The node's position from before the step that last showed the entry to be unmarked. */
  long position;

  /** The log says that a write has dropped the entry, so the first step may as well be a lease. */
  boolean wasDropped;

  /** The read has seen another flight for its key, so any that it meets now began after it did. */
  boolean seenFlight;

  boolean done;
  @Nullable V value;

  /** Null if the value is not in the store. */
  @Nullable Copy<V> copy;

  Request(K key, Object nearKey, Key name) {
    this.key = key;
    this.nearKey = nearKey;
    this.name = name;
  }

  void resolve(@Nullable V value, @Nullable Copy<V> copy) {
    this.done = true;
    this.value = value;
    this.copy = copy;
  }

  /** The same key, with nothing known about it. */
  Request<K, V> again() {
    return new Request<>(key, nearKey, name);
  }

  /** The first request for each entry. Unequal keys may name one, as 1.0 and 1.00 do. */
  static <K, V> List<Request<K, V>> distinct(List<Request<K, V>> requests) {
    Map<Key, Request<K, V>> byName = new HashMap<>(2 * requests.size());
    List<Request<K, V>> firsts = new ArrayList<>(requests.size());
    for (Request<K, V> request : requests) {
      Request<K, V> earlier = byName.putIfAbsent(request.name, request);
      if (earlier == null) {
        firsts.add(request);
      } else {
        request.first = earlier;
      }
    }
    return firsts;
  }

  static <K, V> List<Request<K, V>> open(List<Request<K, V>> requests) {
    if (requests.size() == 1) {
      return requests.get(0).done ? List.of() : requests;
    }
    return those(requests, request -> !request.done);
  }

  static <K, V> List<Request<K, V>> those(
      List<Request<K, V>> requests, Predicate<Request<K, V>> test) {
    List<Request<K, V>> chosen = new ArrayList<>(requests.size());
    for (Request<K, V> request : requests) {
      if (test.test(request)) {
        chosen.add(request);
      }
    }
    return chosen;
  }
}
