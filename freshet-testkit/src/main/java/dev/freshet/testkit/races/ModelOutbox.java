package dev.freshet.testkit.races;

import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Freshet's outbox, as a second table of the model database. */
final class ModelOutbox implements Outbox {
  private final Stage stage;
  private final Map<Outbox.Row, Long> dueAt = new LinkedHashMap<>();

  ModelOutbox(Stage stage) {
    this.stage = stage;
  }

  @Override
  public void add(long batch, List<Key> keys, Duration delay) {
    stage.beforeStep();
    long due = stage.scheduler.now() + delay.toNanos();
    stage.database.onCommit(() -> keys.forEach(key -> dueAt.put(new Outbox.Row(batch, key), due)));
    stage.record(Step.Target.DATABASE, "add outbox rows");
  }

  @Override
  public List<Outbox.Row> due(int limit) {
    return dueAt.entrySet().stream()
        .filter(row -> row.getValue() <= stage.scheduler.now())
        .map(Map.Entry::getKey)
        .limit(limit)
        .toList();
  }

  @Override
  public void remove(List<Outbox.Row> rows) {
    rows.forEach(dueAt::remove);
    stage.record(Step.Target.DATABASE, "remove outbox rows");
  }

  @Override
  public boolean holds(long batch) {
    return dueAt.keySet().stream().anyMatch(row -> row.batch() == batch);
  }
}
