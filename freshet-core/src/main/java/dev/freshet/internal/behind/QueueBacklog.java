package dev.freshet.internal.behind;

import dev.freshet.behind.Backlog;
import dev.freshet.error.WriteRefusedException;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.Write;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.spi.Key;
import dev.freshet.spi.Session.Outcome;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.Item;
import dev.freshet.spi.WriteQueue.Status;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A queue as its application sees it. */
final class QueueBacklog<K> implements Backlog<K> {
  private static final int MOST_LETTERS = 10_000;

  private final Line line;
  private final QueuedKeys<K> keys;

  QueueBacklog(Line line, QueuedKeys<K> keys) {
    this.line = line;
    this.keys = keys;
  }

  @Override
  public Stats stats() {
    line.node.requireOpen();
    Status status = line.call(WriteQueue::status);
    long age = Math.max(0, status.now() - status.oldest());
    return new Stats(
        status.waiting(),
        status.retrying(),
        status.held(),
        status.dead(),
        Duration.of(age, ChronoUnit.MICROS));
  }

  @Override
  public List<DeadLetter<K>> deadLetters(int limit) {
    line.node.requireOpen();
    if (limit < 1 || limit > MOST_LETTERS) {
      throw new IllegalArgumentException(
          "limit is " + limit + ". Give a number from 1 to " + MOST_LETTERS + ".");
    }
    return line.call(queue -> queue.list(WriteQueue.State.DEAD, 0, limit)).stream()
        .map(
            item ->
                new DeadLetter<>(
                    keyOf(item), item.entry().text(), Payload.describe(item), item.reason()))
        .toList();
  }

  private @Nullable K keyOf(Item item) {
    try {
      return keys.decode(item.entry(), Payload.parse(item.payload()));
    } catch (Undecodable e) {
      return null;
    }
  }

  @Override
  public boolean replay(DeadLetter<K> letter) {
    line.node.requireOpen();
    return line.call(queue -> queue.replay(List.of(new Key(letter.entry())))) > 0;
  }

  @Override
  public boolean discard(DeadLetter<K> letter) {
    line.node.requireOpen();
    var entry = new Key(letter.entry());
    Write write = line.invalidator.write(Targets.of(List.of(entry), WriteRule.STRICT));
    if (!write.open()) {
      throw new WriteRefusedException("The store is unreachable. Try again when it is back.");
    }
    Outcome outcome = Outcome.UNKNOWN;
    try {
      boolean discarded = line.call(queue -> queue.discard(entry));
      outcome = Outcome.COMMITTED;
      return discarded;
    } finally {
      write.finish(outcome);
    }
  }
}
