package dev.freshet.internal.behind;

import dev.freshet.behind.Fence;
import dev.freshet.behind.FencedWriter;
import dev.freshet.internal.write.Changes;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.spi.WriteQueue.Batch;
import dev.freshet.spi.WriteQueue.Item;
import dev.freshet.spi.WriteQueue.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes rows, at least once each. */
final class RowSink<K, V> implements Sink {
  private final Line line;
  private final QueuedRows<K, V> rows;
  private final Consumer<Changes<K, V>> plain;
  private final @Nullable FencedWriter<K, V> fenced;
  private final Terms terms;

  RowSink(
      Line line,
      QueuedRows<K, V> rows,
      WriteRule rule,
      Consumer<Changes<K, V>> plain,
      @Nullable FencedWriter<K, V> fenced) {
    this.line = line;
    this.rows = rows;
    this.plain = plain;
    this.fenced = fenced;
    // No wait: a node that is slow to notice serves the very value that was written.
    this.terms =
        new Terms(
            rows.format(),
            false,
            fenced == null ? line.options.longestPause() : Duration.ZERO,
            new WriteRule(false, rule.holdFills(), rule.againAfter()));
  }

  @Override
  public Terms terms() {
    return terms;
  }

  @Override
  public long lastBatch() throws Exception {
    return fenced == null ? 0 : fenced.lastBatch(line.fenceName);
  }

  @Override
  public List<Verdict> deliver(Batch batch, long previous, Attendance attendance, Judge judge)
      throws Exception {
    var changes = new Changes<K, V>(new LinkedHashMap<>(), new LinkedHashSet<>());
    List<Item> sent = new ArrayList<>();
    List<Verdict> verdicts = new ArrayList<>();
    for (Item item : batch.items()) {
      try {
        Payload payload = Payload.parse(item.payload());
        if (payload.format() != rows.format() && attendance.mayInclude(payload.format())) {
          // In a rolling deploy, this release would leave out the fields that it does not know.
          verdicts.addAll(Judge.returned(List.of(item)));
        } else {
          add(item, payload, changes);
          sent.add(item);
        }
      } catch (Undecodable e) {
        verdicts.add(Judge.dead(item, String.valueOf(e.getMessage())));
      }
    }
    if (!sent.isEmpty()) {
      verdicts.addAll(
          write(new Fence(line.fenceName, previous, batch.number()), changes, sent, judge));
    }
    return verdicts;
  }

  private void add(Item item, Payload payload, Changes<K, V> changes) throws Undecodable {
    K key = rows.keys.decode(item.entry(), payload);
    V value = rows.value(payload);
    if (value == null) {
      changes.removes().add(key);
    } else {
      changes.puts().put(key, value);
    }
  }

  private List<Verdict> write(Fence fence, Changes<K, V> changes, List<Item> items, Judge judge)
      throws Exception {
    try {
      if (fenced == null) {
        plain.accept(changes);
      } else if (!fenced.write(fence, changes.puts(), changes.removes())) {
        return Judge.returned(items);
      }
      return judge.written(items);
    } catch (Exception e) {
      if (Blame.of(e) == Blame.OUTAGE) {
        judge.interrupted(items.size());
        throw e;
      }
      return judge.failed(items, e);
    }
  }
}
