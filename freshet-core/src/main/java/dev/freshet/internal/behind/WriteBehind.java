package dev.freshet.internal.behind;

import dev.freshet.behind.Backlog;
import dev.freshet.behind.FencedWriter;
import dev.freshet.behind.QueueOptions;
import dev.freshet.error.FreshetException;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.read.Settings;
import dev.freshet.internal.read.Source;
import dev.freshet.internal.value.ValueFormat;
import dev.freshet.internal.write.Changes;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.spi.WriteQueue.Change;
import dev.freshet.spi.WriteQueue.Found;
import dev.freshet.spi.WriteQueue.Item;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A cache whose truth is its queue, and the database for whatever is not queued.
 *
 * <p>A put is a write whose commit is the enqueue ({@link Enqueuer}). A load looks in the queue
 * before the database, and an item leaves the queue only after the database's commit ({@link
 * Round}), so no load falls between the two. Entries are ordinary ones, which may vanish.
 */
public final class WriteBehind<K, V> {
  /** The cache that it serves. */
  public record Subject<K, V>(
      Class<K> keyType,
      ValueFormat<V> values,
      Settings<K, V> settings,
      WriteRule rule,
      Reader<K, V> reader) {}

  private final Lines lines;
  private final QueuedRows<K, V> rows;
  private final Flusher flusher;
  private final Line line;
  private final Enqueuer enqueuer;
  private final Snapshots<K, V> snapshots;

  /** The plain writer is used if there is no fenced one. */
  public WriteBehind(
      Lines lines,
      Subject<K, V> cache,
      QueueOptions.Values options,
      Consumer<Changes<K, V>> plain,
      @Nullable FencedWriter<K, V> fenced) {
    var keys = new QueuedKeys<>(cache.keyType(), cache.reader());
    var rows = new QueuedRows<>(keys, cache.values(), cache.settings().maxValueBytes());
    this.lines = lines;
    this.rows = rows;
    this.flusher =
        lines.open(
            cache.settings().name(),
            options,
            opened -> new RowSink<>(opened, rows, cache.rule(), plain, fenced));
    this.line = flusher.line;
    // A source that lags is no concern until the flush.
    var rule = new WriteRule(cache.rule().waits(), Duration.ZERO, Duration.ZERO);
    this.enqueuer = new Enqueuer(flusher, lines.transactions, rule);
    this.snapshots = new Snapshots<>(lines, line, cache.reader(), cache.settings().maxLoadTime());
  }

  public void enqueue(Changes<K, V> changes) {
    List<Change> encoded = new ArrayList<>();
    changes.puts().forEach((key, value) -> encoded.add(rows.put(key, value)));
    changes.removes().forEach(key -> encoded.add(rows.remove(key)));
    enqueuer.enqueue(encoded);
  }

  /** The loader, behind a look in the queue. */
  public Source<K, V> before(Source<K, V> loader) {
    return loader.through(keys -> load(keys, loader));
  }

  private Map<? extends K, ? extends @Nullable V> load(List<K> keys, Source<K, V> loader) {
    Found found = line.find(keys.stream().map(rows.keys::entry).toList());
    if (found == null) {
      lines.reads.storeNothing();
      return loader.load(keys);
    }
    Map<K, @Nullable V> values = new HashMap<>();
    List<K> rest = new ArrayList<>();
    for (K key : keys) {
      Item item = found.items().get(rows.keys.entry(key));
      if (item == null) {
        rest.add(key);
      } else {
        values.put(key, valueOf(item));
      }
    }
    if (!rest.isEmpty()) {
      Map<? extends K, ? extends @Nullable V> loaded = snapshots.load(rest, loader);
      rest.forEach(key -> values.put(key, loaded.get(key)));
    }
    return values;
  }

  private @Nullable V valueOf(Item item) {
    try {
      return rows.value(Payload.parse(item.payload()));
    } catch (Undecodable e) {
      throw new FreshetException(
          ("The latest write to %s is queued, and cannot be decoded here. Put the key again, or"
                  + " discard its dead letter. %s")
              .formatted(item.entry(), e.getMessage()));
    }
  }

  public void flush() {
    flusher.flush(line.node.clock().now());
  }

  public Backlog<K> backlog() {
    return new QueueBacklog<>(line, rows.keys);
  }
}
