package dev.freshet.internal.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.internal.node.Keys;
import dev.freshet.internal.node.Node;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.time.Duration;
import java.util.List;

/** The field names that a cache's entries leave out, stored once so that tools can show them. */
final class Legend {
  private static final Duration PERIOD = Duration.ofMinutes(1);

  private final CacheState<?, ?> cache;
  private volatile long dueAt;

  Legend(CacheState<?, ?> cache) {
    this.cache = cache;
  }

  /** Returns no names if the format needs none, or the store has lost them. */
  static List<String> read(Store store, Key wideTag, long format) {
    return store.fetch(List.of(key(wideTag, format))).get(0) instanceof Entry.Value names
        ? List.of(new String(names.payload(), UTF_8).split(" "))
        : List.of();
  }

  /** Call with each fill. */
  void keepStored() {
    Node node = cache.node;
    long now = node.clock().now();
    if (now < dueAt) {
      return;
    }
    dueAt = now + PERIOD.toNanos();
    List<String> names = cache.values.legend();
    if (!names.isEmpty()) {
      Key key = key(cache.wideTag, cache.values.id());
      byte[] text = String.join(" ", names).getBytes(UTF_8);
      // A value with a longer TTL of its own may come to show without its names.
      Duration life = cache.settings.ttl().plus(cache.settings.staleIfError()).plus(PERIOD);
      node.link().tryTo(List.of(key), store -> store.note(key, text, life));
    }
  }

  private static Key key(Key wideTag, long format) {
    return Keys.beside(wideTag, "legend-" + Long.toHexString(format));
  }
}
