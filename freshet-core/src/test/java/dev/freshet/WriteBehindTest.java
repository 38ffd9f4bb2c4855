package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.behind.Backlog;
import dev.freshet.behind.QueueOptions;
import dev.freshet.error.FreshetException;
import dev.freshet.error.OverloadedException;
import dev.freshet.error.WriteInDoubtException;
import dev.freshet.error.WriteRefusedException;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteBehindTest extends QueueRig {
  @Test
  void everyNodeReadsAQueuedWriteEvenIfItsEntryIsEvicted() {
    Cache<Long, String> onA = behind(patient());
    Cache<Long, String> onB = behind(patient());
    assertThat(onB.getAll(List.of(1L, 2L))).hasSize(2);

    onA.put(1L, "new");
    onA.remove(2L);
    assertThat(onB.getAll(List.of(1L, 2L))).isEqualTo(Map.of(1L, "new"));
    store.close();

    assertThat(onA.get(1L, this::load)).isEqualTo("new");
    assertThat(onB.getUncached(1L)).isEqualTo("new");
    assertThat(onA.getAll(List.of(2L), ids -> rows)).isEmpty();
    assertThat(rows).isEqualTo(Map.of(1L, "old", 2L, "two"));
  }

  @Test
  void aNodeThatIgnoresTheQueueCannotFillEntriesForOneThatDoesNot() {
    Cache<Long, String> cache = behind(patient());
    cache.put(1L, "new");
    assertThat(names(node()).build(this::load).get(1L)).isEqualTo("old");

    assertThat(cache.get(1L)).isEqualTo("new");
  }

  @Test
  void manyWritesToAKeyBecomeOneAndTheLastWins() {
    Cache<Long, String> cache = behind(patient());
    for (int i = 0; i < 10; i++) {
      cache.putAll(Map.of(1L, "v" + i, 3L, "v" + i, 4L, "v" + i));
    }
    cache.remove(4L);
    cache.flush();

    assertThat(batches).containsExactly(Map.of(1L, "v9", 3L, "v9"));
    assertThat(rows).doesNotContainKey(4L);
    assertThat(cache.backlog().stats()).isEqualTo(new Backlog.Stats(0, 0, 0, 0, Duration.ZERO));
  }

  @Test
  void batchesGoBySizeAndByAge() {
    Cache<Long, String> cache = behind(patient().batchSize(2));
    cache.putAll(Map.of(3L, "a", 4L, "b", 5L, "c"));
    eventually(() -> cache.backlog().stats().waiting() == 1);
    assertThat(batches).hasSize(1);

    pass(Duration.ofHours(1));
    eventually(() -> rows.size() == 5);
  }

  @Test
  void afterTheFlushReadsSeeWhatTheDatabaseMadeOfTheValue() {
    trigger = batch -> batch.replaceAll((id, name) -> name.strip());
    Cache<Long, String> cache = behind(patient());
    cache.putAll(Map.of(1L, " new ", 2L, ""));
    assertThat(cache.get(1L)).isEqualTo(" new ");

    cache.flush();
    assertThat(cache.get(1L)).isEqualTo("new");
  }

  @Test
  void closingDrainsTheQueue() {
    Freshet node = queueNode();
    names(node).writeBehind(writer, patient()).build(this::load).put(1L, "new");
    node.close();

    assertThat(rows).containsEntry(1L, "new");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOutageOfTheDatabaseLosesNothingAndKillsNoRow(boolean recognisable) {
    var failures = new AtomicInteger();
    trigger =
        batch -> {
          if (failures.incrementAndGet() <= 4) {
            throw recognisable ? new SQLException("down", "08001") : new Exception("down");
          }
        };
    Cache<Long, String> cache = behind(patient().attempts(1));
    cache.putAll(Map.of(1L, "a", 2L, "b"));
    cache.flush();

    assertThat(rows).isEqualTo(Map.of(1L, "a", 2L, "b"));
    assertThat(events(Event.DeadLetter.class)).isEmpty();
  }

  @Test
  void aFlushThatTimesOutSaysWhyAndKeepsTheWrites() {
    var down = new SQLException("down", "08001");
    trigger =
        batch -> {
          throw down;
        };
    Cache<Long, String> cache = behind(patient().flushTimeout(Duration.ofMillis(1)));
    cache.put(1L, "new");
    assertThatThrownBy(cache::flush).hasMessageContaining("1 keys still queued");
    eventually(() -> !events(Event.BackgroundFailure.class).isEmpty());
    assertThatThrownBy(cache::flush).hasCause(down);

    trigger = batch -> {};
    behind(patient()).flush();
    assertThat(rows).containsEntry(1L, "new");
  }

  @Test
  void aRejectedRowBecomesADeadLetterThatHoldsUpNoOther() {
    trigger =
        batch -> {
          if (batch.containsValue("bad")) {
            throw new IllegalStateException(new SQLException("check failed", "23514"));
          }
        };
    Cache<Long, String> cache = behind(patient().attempts(2));
    Map<Long, String> many = new HashMap<>();
    LongStream.range(1, 101).forEach(id -> many.put(id, id <= 2 ? "bad" : "good"));
    cache.putAll(many);
    cache.flush();

    assertThat(rows).hasSize(100).doesNotContainValue("bad");
    assertThat(cache.get(1L)).isEqualTo("bad");
    List<Backlog.DeadLetter<Long>> letters = cache.backlog().deadLetters(10);
    assertThat(letters).extracting(Backlog.DeadLetter::key).containsExactly(1L, 2L);
    assertThat(letters.get(0).change()).isEqualTo("\"bad\"");
    assertThat(letters.get(0).reason()).contains("check failed");
    eventually(() -> events(Event.DeadLetter.class).size() == 2);

    trigger = batch -> {};
    assertThat(cache.backlog().discard(letters.get(0))).isTrue();
    assertThat(cache.backlog().replay(letters.get(1))).isTrue();
    cache.flush();
    assertThat(cache.getAll(List.of(1L, 2L))).isEqualTo(Map.of(1L, "old", 2L, "bad"));
    assertThat(rows).containsEntry(2L, "bad");
  }

  @Test
  void whatAPausedFlusherOverwritesIsNeverReadAndIsWrittenAgain() throws Exception {
    var gate = new Gate();
    trigger = gate::pass;
    Cache<Long, String> onA = behind(patient().batchSize(1));
    onA.put(1L, "first");
    gate.awaitReached();
    trigger = batch -> {};
    Cache<Long, String> onB = behind(patient());
    onB.put(1L, "second");

    pass(Duration.ofMinutes(2));
    onB.flush();
    assertThat(onB.backlog().stats().held()).isEqualTo(1);

    var beforeReport = new Gate();
    tamperOnce("settle", step -> beforeReport.pass(step).call());
    gate.open();
    beforeReport.awaitReached();
    assertThat(rows).containsEntry(1L, "first");
    assertThat(onB.getUncached(1L)).isEqualTo("second");

    beforeReport.open();
    eventually(() -> onB.backlog().stats().held() == 0);
    onB.flush();
    assertThat(rows).containsEntry(1L, "second");
  }

  @Test
  void anEnqueueThatRunsLateCannotOverwriteANewerPut() throws Exception {
    Cache<Long, String> onA = behind(patient());
    Cache<Long, String> onB = behind(patient());
    onA.put(1L, "first");
    var late = new AtomicReference<Callable<Object>>();
    tamperOnce(
        "enqueue",
        step -> {
          late.set(step);
          throw lostConnection();
        });

    assertThatThrownBy(() -> onA.put(1L, "late")).isInstanceOf(WriteInDoubtException.class);
    onB.put(1L, "newest");
    late.get().call();

    assertThat(onB.getUncached(1L)).isEqualTo("newest");
  }

  @Test
  void aFullQueuePushesBack() throws Exception {
    var gate = new Gate();
    trigger = gate::pass;
    Cache<Long, String> cache = behind(patient().capacity(1).waitForRoom(Duration.ofMillis(30)));
    cache.put(1L, "a");
    cache.put(1L, "b");

    assertThatThrownBy(() -> cache.put(2L, "c"))
        .isInstanceOf(OverloadedException.class)
        .hasMessageContaining("capacity of 1");
    assertThat(cache.get(2L)).isEqualTo("two");

    gate.open();
    behind(patient().capacity(1)).putAll(Map.of(3L, "d", 4L, "e"));
    cache.flush();
    assertThat(rows).isEqualTo(Map.of(1L, "b", 2L, "two", 3L, "d", 4L, "e"));
  }

  @Test
  void withTheStoreDownPutsFailAndSoDoReadsUnlessTheyMayBeStale() {
    Cache<Long, String> strict = behind(patient());
    Cache<Long, String> lenient = behind(patient().staleReadsInOutage());
    strict.put(1L, "new");
    storeIsDown = true;

    assertThatThrownBy(() -> strict.put(1L, "newer")).isInstanceOf(WriteRefusedException.class);
    assertThatThrownBy(() -> strict.get(1L))
        .isInstanceOf(FreshetException.class)
        .hasMessageContaining("staleReadsInOutage");
    assertThat(lenient.get(1L)).isEqualTo("old");

    storeIsDown = false;
    eventually(() -> events(Event.StoreRegained.class).size() == 2);
    assertThat(List.of(lenient.get(1L), strict.get(1L))).containsOnly("new");
  }

  @Test
  void aSnapshotFromBetweenAPutAndItsFlushStillReadsThePut() {
    Freshet node = queueNode();
    Thread inTransaction = Thread.currentThread();
    Map<Long, String> snapshot = Map.copyOf(rows);
    Cache<Long, String> cache =
        names(node)
            .writeBehind(writer, patient())
            .build(id -> Thread.currentThread() == inTransaction ? snapshot.get(id) : load(id));
    Cache<Long, String> onB = behind(patient());
    onB.put(1L, "new");
    cache.get(2L);
    store.evict(new Key("name:2"));

    Session session = node.database().openSession();
    session.inTransaction(true);
    session.beforeStatement();
    onB.flush();

    assertThat(cache.getUncached(2L)).isEqualTo("two");
    assertThat(cache.get(1L)).isEqualTo("new");
    assertThat(loads).as("only the flushed key needs another connection").hasValue(1);
    session.close();
  }

  @Test
  void writesThatARollbackOrTheQueueWouldBetrayAreRefused() {
    Freshet node = queueNode();
    Cache<Long, String> cache = names(node).writeBehind(writer, patient()).build(this::load);
    Cache<Long, String> regardless =
        node.cache("other", Long.class, String.class)
            .maxValueBytes(20)
            .writeBehind(writer, patient().ignoreTransactions())
            .build(this::load);
    assertThatThrownBy(() -> cache.write(1L, () -> rows.put(1L, "around")))
        .hasMessageContaining("Use put or remove");
    assertThatThrownBy(() -> regardless.put(1L, "x".repeat(21)))
        .hasMessageContaining("maxValueBytes");
    assertThatThrownBy(() -> names(node).build(this::load)).hasMessageContaining("writeBehind");
    assertThatThrownBy(() -> new QueueOptions().batchSize(0)).hasMessageContaining("from 1 to");

    Session session = node.database().openSession();
    session.inTransaction(true);
    assertThatThrownBy(() -> cache.put(1L, "new")).hasMessageContaining("ignoreTransactions");
    regardless.put(2L, "new");
    session.close();

    assertThat(List.of(cache.get(1L), regardless.get(2L))).containsExactly("old", "new");
  }
}
