package dev.freshet.internal.behind;

import dev.freshet.behind.CounterTable;
import dev.freshet.behind.Fence;
import dev.freshet.error.FreshetException;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.spi.WriteQueue.Batch;
import dev.freshet.spi.WriteQueue.Item;
import dev.freshet.spi.WriteQueue.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds deltas, exactly once each.
 *
 * <p>A batch keeps its number N and its amounts until it is settled, and the database decides its
 * fate: a last batch of N means applied, and N + 1 means given up. Either shuts the fence on every
 * other attempt, so only then may the deltas be dropped or go into another batch.
 *
 * <p>The fence may also be moved by a batch that this queue knows nothing of: one that a failover
 * forgot, or another queue's of the same name. Such a batch must not be taken for N.
 */
final class DeltaSink<K> implements Sink {
  private static final Terms TERMS = new Terms(0, true, Duration.ZERO, WriteRule.STRICT);

  private final Line line;
  private final QueuedKeys<K> keys;
  private final CounterTable<K> table;

  DeltaSink(Line line, QueuedKeys<K> keys, CounterTable<K> table) {
    this.line = line;
    this.keys = keys;
    this.table = table;
  }

  /** A higher number proves nothing, and deltas are never dropped on a guess. */
  static boolean wasApplied(long batch, long lastInDatabase) {
    return lastInDatabase == batch;
  }

  @Override
  public Terms terms() {
    return TERMS;
  }

  @Override
  public long lastBatch() throws Exception {
    return table.lastBatch(line.fenceName);
  }

  @Override
  public List<Verdict> deliver(Batch batch, long previous, Attendance attendance, Judge judge)
      throws Exception {
    List<Item> items = batch.items();
    if (previous >= batch.number()) {
      return wasApplied(batch.number(), previous) ? judge.written(items) : Judge.returned(items);
    }
    Map<K, Long> deltas = new LinkedHashMap<>();
    List<Item> readable = new ArrayList<>();
    List<Verdict> verdicts = new ArrayList<>();
    for (Item item : items) {
      try {
        deltas.merge(keyOf(item), item.amountTaken(), Long::sum);
        readable.add(item);
      } catch (Undecodable e) {
        verdicts.add(Judge.dead(item, String.valueOf(e.getMessage())));
      }
    }
    if (!verdicts.isEmpty()) {
      giveUp(batch, previous);
      verdicts.addAll(Judge.returned(readable));
      return verdicts;
    }
    boolean passed;
    try {
      passed = table.add(new Fence(line.fenceName, previous, batch.number()), deltas);
    } catch (Exception e) {
      // In a real outage this fails too, and the batch stays as it is.
      giveUp(batch, previous);
      return judge.failed(items, e);
    }
    if (!passed && batch.fresh()) {
      // Nobody else has tried it, or else this turn is over and its verdicts count for nothing.
      return Judge.returned(items);
    }
    requirePassed(passed);
    return judge.written(items);
  }

  private K keyOf(Item item) throws Undecodable {
    Payload payload = Payload.parse(item.payload());
    if (payload.kind() != Payload.DELTA) {
      throw new Undecodable("It was queued by a cache of this name, not by a counter.");
    }
    return keys.decode(item.entry(), payload);
  }

  private void giveUp(Batch batch, long previous) throws Exception {
    requirePassed(table.add(new Fence(line.fenceName, previous, batch.number() + 1), Map.of()));
  }

  private void requirePassed(boolean passed) {
    if (!passed) {
      throw new Overtaken();
    }
  }

  /** Another attempt has moved the fence, and the next round will see what it did. */
  static final class Overtaken extends FreshetException {
    Overtaken() {
      super("Another flusher got to the database first.");
    }
  }
}
