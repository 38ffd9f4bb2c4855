package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.behind.Backlog;
import dev.freshet.behind.Counter;
import dev.freshet.behind.CounterTable;
import dev.freshet.behind.Fence;
import dev.freshet.behind.QueueOptions;
import dev.freshet.error.WriteInDoubtException;
import dev.freshet.spi.Key;
import dev.freshet.spi.Queues.Confirmation;
import dev.freshet.spi.WriteQueue.Turn;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterTest extends QueueRig {
  private final Table table = new Table();
  private final AtomicReference<Tamper> nextAdd = new AtomicReference<>();
  private final AtomicReference<Tamper> nextRead = new AtomicReference<>();

  private final class Table implements CounterTable<Long> {
    private final Map<Long, Long> counts = new HashMap<>(Map.of(1L, 100L));
    private long last;
    volatile long forbiddenKey = -1;

    @Override
    public synchronized long lastBatch(String queue) {
      return last;
    }

    @Override
    public Total read(String queue, Long key) throws Exception {
      Tamper tamper = nextRead.getAndSet(null);
      return tamper == null ? total(key) : (Total) tamper.run(() -> total(key));
    }

    synchronized Total total(Long key) {
      return new Total(counts.getOrDefault(key, 0L), last);
    }

    @Override
    public boolean add(Fence fence, Map<Long, Long> deltas) throws Exception {
      Tamper tamper = nextAdd.getAndSet(null);
      return tamper == null
          ? commit(fence, deltas)
          : (Boolean) tamper.run(() -> commit(fence, deltas));
    }

    private synchronized boolean commit(Fence fence, Map<Long, Long> deltas) throws SQLException {
      if (last != fence.previous()) {
        return false;
      }
      if (deltas.containsKey(forbiddenKey)) {
        throw new SQLException("no such product", "23503");
      }
      deltas.forEach((key, delta) -> counts.merge(key, delta, Long::sum));
      last = fence.batch();
      return true;
    }
  }

  private Counter<Long> views(QueueOptions options) {
    return queueNode().counter("views", Long.class, table, options);
  }

  private long stored(long key) {
    return table.total(key).count();
  }

  @Test
  void aReadOnAnyNodeIncludesPendingDeltas() {
    Counter<Long> onA = views(patient());
    Counter<Long> onB = views(patient());
    assertThat(onB.get(1L)).isEqualTo(100);

    onA.add(1L, 5);
    onA.add(1L, -2);
    onB.add(2L, 1);
    assertThat(List.of(onB.get(1L), onA.get(2L), stored(1))).containsExactly(103L, 1L, 100L);

    onA.flush();
    assertThat(List.of(onB.get(1L), onA.get(2L), stored(1))).containsExactly(103L, 1L, 103L);
    assertThatThrownBy(() -> onA.add(1L, Long.MIN_VALUE)).hasMessageContaining("at most");
  }

  @Test
  void aBatchWhoseCommitWasNotHeardOfCountsOnce() {
    for (String state : new String[] {"08006", null}) {
      Counter<Long> views = views(patient());
      nextAdd.set(
          commit -> {
            commit.call();
            throw new SQLException("no answer", state);
          });
      views.add(1L, 5);
      views.flush();
    }
    assertThat(stored(1)).isEqualTo(110);
  }

  @Test
  void aBatchThatIsCommittedButNotSettledIsReadOnce() throws Exception {
    var gate = new Gate();
    nextAdd.set(commit -> gate.pass(commit.call()));
    Counter<Long> views = views(patient().batchSize(1));
    views.add(1L, 5);
    gate.awaitReached();
    views.add(1L, 2);

    assertThat(List.of(stored(1), views.get(1L))).containsExactly(105L, 107L);
    gate.open();
  }

  @Test
  void aFlushBetweenTheHalvesOfAReadCountsOnce() {
    Counter<Long> views = views(patient());
    views.add(1L, 5);
    nextRead.set(
        read -> {
          views.flush();
          return read.call();
        });

    assertThat(views.get(1L)).isEqualTo(105);
  }

  @Test
  void aPausedFlusherCannotApplyItsBatchAgain() throws Exception {
    var gate = new Gate();
    var passed = new AtomicReference<Object>();
    nextAdd.set(commit -> passed.accumulateAndGet(gate.pass(commit).call(), (old, now) -> now));
    views(patient().batchSize(1)).add(1L, 5);
    gate.awaitReached();
    pass(Duration.ofMinutes(2));

    Counter<Long> onB = views(patient());
    onB.add(1L, 2);
    onB.flush();
    gate.open();
    eventually(() -> passed.get() != null);

    assertThat(List.of(stored(1), onB.get(1L))).containsOnly(107L);
  }

  @Test
  void anAddWhoseAnswerIsLostIsNotSentAgain() {
    Counter<Long> views = views(patient());
    views.add(1L, 1);
    tamperOnce(
        "enqueue",
        step -> {
          step.call();
          throw lostConnection();
        });

    assertThatThrownBy(() -> views.add(1L, 5)).isInstanceOf(WriteInDoubtException.class);
    assertThat(views(patient()).get(1L)).isEqualTo(106);
  }

  @Test
  void aQueueThatWasWipedDoesNotReuseTheDatabasesBatchNumbers() throws Exception {
    table.add(new Fence("views", 0, 2), Map.of());
    Counter<Long> views = views(patient());
    views.add(1L, 5);
    assertThat(views.get(1L)).isEqualTo(105);

    views.flush();
    assertThat(stored(1)).isEqualTo(105);
  }

  @Test
  void aRejectedKeyIsSetAsideAndTheRestCountOnce() {
    table.forbiddenKey = 3;
    Counter<Long> views = views(patient().attempts(1));
    for (long key = 1; key <= 6; key++) {
      views.add(key, key);
    }
    views.flush();
    views.add(3L, 1);
    assertThat(List.of(stored(1), stored(3), stored(6))).containsExactly(101L, 0L, 6L);
    assertThat(views.get(3L)).isEqualTo(4);

    table.forbiddenKey = -1;
    Backlog.DeadLetter<Long> letter = views.backlog().deadLetters(1).get(0);
    assertThat(letter.change()).isEqualTo("+4");
    views.backlog().replay(letter);
    views.flush();
    assertThat(stored(3)).isEqualTo(4);
  }

  @Test
  void aValueMadeFromACountIsNotCached() {
    Freshet node = queueNode();
    Counter<Long> views = node.counter("views", Long.class, table, patient());
    Cache<Long, String> pages = names(node).build(id -> views.get(id) + " views");
    pages.get(1L);
    views.add(1L, 1);

    assertThat(pages.get(1L)).isEqualTo("101 views");
  }

  @Test
  void readsStayBetweenWhatWasAcknowledgedAndWhatWasSent() throws Exception {
    List<Counter<Long>> nodes = List.of(views(patient().batchSize(1)), views(patient()));
    var sent = new AtomicLong();
    var acknowledged = new AtomicLong();
    var outOfRange = new AtomicBoolean();
    List<Future<Boolean>> threads = new ArrayList<>();
    for (int t = 0; t < 8; t++) {
      Counter<Long> views = nodes.get(t % 2);
      threads.add(
          inBackground(
              () -> {
                for (int i = 0; i < 500; i++) {
                  sent.incrementAndGet();
                  views.add(2L, 1);
                  long least = acknowledged.incrementAndGet();
                  long count = views.get(2L);
                  outOfRange.compareAndSet(false, count < least || count > sent.get());
                }
                return true;
              }));
    }
    for (Future<Boolean> thread : threads) {
      thread.get();
    }
    nodes.get(0).flush();

    assertThat(outOfRange).isFalse();
    assertThat(stored(2)).isEqualTo(4_000);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anotherQueuesBatchIsNotTakenForThisOnes(boolean answered) {
    Counter<Long> views = views(patient());
    Counter<Long> other = nodeWithOwnQueues().counter("views", Long.class, table, patient());
    // Their numbers are drawn at random, so either may be the higher.
    for (int round = 1; round <= 6; round++) {
      views.add(2L, 1);
      other.add(3L, 1);
      nextAdd.set(
          commit -> {
            other.flush();
            if (!answered) {
              throw new SQLException("no answer", "08006");
            }
            return commit.call();
          });
      views.flush();

      assertThat(List.of(stored(2), stored(3))).containsOnly((long) round);
    }
  }

  @Test
  void aBatchThatLostTheFenceToOneOfTheSameNumberIsNotDropped() {
    Counter<Long> views = views(patient());
    views.add(2L, 1);
    nextAdd.set(
        commit -> {
          long number =
              queues
                  .queue("views", Confirmation.NONE)
                  .find(List.of(new Key("views:2")))
                  .lastBatch();
          table.add(new Fence("views", 0, number), Map.of(3L, 1L));
          return commit.call();
        });
    views.flush();

    assertThat(List.of(stored(2), stored(3))).containsOnly(1L);
  }

  @Test
  void aBatchThatTheFirstReleaseCommittedAndLeftUnsettledCountsOnce() throws Exception {
    Counter<Long> views = views(patient());
    views.add(1L, 5);
    var turn = new Turn(7, Duration.ofSeconds(2), 10, 0, true, Duration.ZERO);
    long number = queues.queue("views", Confirmation.NONE).take(turn).number();
    table.add(new Fence("views", 0, number), Map.of(1L, 5L));
    pass(Duration.ofSeconds(3));
    views.add(1L, 2);
    views.flush();

    assertThat(List.of(stored(1), views.get(1L))).containsOnly(107L);
  }
}
