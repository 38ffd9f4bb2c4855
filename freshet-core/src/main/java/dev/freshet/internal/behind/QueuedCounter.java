package dev.freshet.internal.behind;

import static java.util.Objects.requireNonNull;

import dev.freshet.behind.Backlog;
import dev.freshet.behind.Counter;
import dev.freshet.behind.CounterTable;
import dev.freshet.behind.CounterTable.Total;
import dev.freshet.behind.QueueOptions;
import dev.freshet.error.OverloadedException;
import dev.freshet.internal.read.Failures;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.read.Source;
import dev.freshet.spi.Key;
import dev.freshet.spi.WriteQueue.Found;
import dev.freshet.spi.WriteQueue.Item;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A count is the database's total, which is cached, plus the queued deltas. The total names the
 * last batch in it, which tells whether the batch in flight is in both.
 */
public final class QueuedCounter<K> implements Counter<K> {
  private static final byte[] NO_BYTES = {};
  private static final int READ_TRIES = 100;

  private final Lines lines;
  private final Reader<K, Total> totals;
  private final CounterTable<K> table;
  private final QueuedKeys<K> keys;
  private final Flusher flusher;
  private final Line line;
  private final Enqueuer enqueuer;
  private final Source<K, Total> source;

  public QueuedCounter(
      Lines lines,
      WriteBehind.Subject<K, Total> cache,
      QueueOptions.Values options,
      CounterTable<K> table) {
    var keys = new QueuedKeys<>(cache.keyType(), cache.reader());
    this.lines = lines;
    this.totals = cache.reader();
    this.table = table;
    this.keys = keys;
    this.flusher =
        lines.open(
            cache.settings().name(), options, opened -> new DeltaSink<>(opened, keys, table));
    this.line = flusher.line;
    this.enqueuer = new Enqueuer(flusher, lines.transactions, null);
    var snapshots = new Snapshots<>(lines, line, totals, cache.settings().maxLoadTime());
    this.source = missed -> snapshots.load(missed, this::read);
  }

  private Map<K, Total> read(List<K> one) {
    try {
      return Map.of(one.get(0), table.read(line.fenceName, one.get(0)));
    } catch (Exception e) {
      throw Failures.rethrow(e);
    }
  }

  @Override
  public void add(K key, long delta) {
    if (delta > MAX_DELTA || delta < -MAX_DELTA) {
      throw new IllegalArgumentException(
          "delta is " + delta + ". Give at most " + MAX_DELTA + " in either direction.");
    }
    var change = keys.change(key, Payload.DELTA, 0, NO_BYTES, delta);
    enqueuer.enqueue(delta == 0 ? List.of() : List.of(change));
  }

  @Override
  public long get(K key) {
    line.node.requireOpen();
    Key entry = keys.entry(key);
    // An add invalidates nothing, so a value that was made from a count could not be kept fresh.
    lines.reads.storeNothing();
    Found found = line.find(List.of(entry));
    for (int tries = 0; tries < READ_TRIES; tries++) {
      Total total = requireNonNull(totals.get(key, source, null));
      if (found == null) {
        return total.count();
      }
      // A total from a later batch may include deltas that the queue still had when it was asked.
      Found later = total.lastBatch() > found.lastBatch() + 1 ? line.find(List.of(entry)) : found;
      if (later != null && later.lastBatch() == found.lastBatch()) {
        return sum(total, found.lastBatch(), found.items().get(entry));
      }
      found = later;
    }
    throw new OverloadedException(
        "Batches of '%s' keep overtaking its reads. Speed the table up, or raise maxDelay."
            .formatted(line.name));
  }

  private static long sum(Total total, long batch, @Nullable Item item) {
    if (item == null) {
      return total.count();
    }
    long inBoth = DeltaSink.wasApplied(batch, total.lastBatch()) ? item.amountTaken() : 0;
    return Math.addExact(total.count(), item.amount() - inBoth);
  }

  @Override
  public void flush() {
    flusher.flush(line.node.clock().now());
  }

  @Override
  public Backlog<K> backlog() {
    return new QueueBacklog<>(line, keys);
  }
}
