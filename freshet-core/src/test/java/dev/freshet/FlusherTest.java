package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonMappingException;
import dev.freshet.behind.Fence;
import dev.freshet.behind.FencedWriter;
import dev.freshet.behind.QueueOptions;
import dev.freshet.monitor.Event;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When batches go, and how they get past rows and calls that fail. */
class FlusherTest extends QueueRig {
  private void failRow(long id, Exception failure) {
    trigger =
        batch -> {
          if (batch.containsKey(id)) {
            throw failure;
          }
        };
  }

  /** Lets rests and retry delays run out until the condition holds. */
  private void passUntil(Callable<Boolean> condition) {
    eventually(
        () -> {
          pass(Duration.ofMillis(300));
          return condition.call();
        });
  }

  private static QueueOptions eager() {
    return patient().maxDelay(Duration.ofMillis(1)).flushTimeout(Duration.ofMillis(1));
  }

  @Test
  void aRowThatKeepsFailingForNoKnownReasonHoldsUpNoOther() {
    failRow(3, new NullPointerException());
    Cache<Long, String> cache = behind(eager().attempts(1));
    cache.put(3L, "bad");
    // By then, the flusher rests for longer than the row does.
    passUntil(() -> events(Event.BackgroundFailure.class).size() >= 6);
    cache.put(4L, "good");

    passUntil(() -> rows.containsKey(4L) && cache.backlog().stats().dead() == 1);
  }

  @Test
  void aRowThatTheWriterCannotSerializeBecomesADeadLetter() {
    failRow(4, new JsonMappingException(null, "no serializer"));
    Cache<Long, String> cache = behind(eager().attempts(1));
    cache.putAll(Map.of(3L, "good", 4L, "bad"));

    passUntil(() -> rows.containsKey(3L) && cache.backlog().stats().dead() == 1);
  }

  @Test
  void aTakeThatRunsLateCannotMakeANewerPutLookWritten() throws Exception {
    var late = new AtomicReference<Callable<Object>>();
    tamperOnce(
        "take",
        step -> {
          late.set(step);
          throw lostConnection();
        });
    var gate = new Gate();
    trigger = gate::pass;
    Cache<Long, String> cache =
        names(queueNode()).writeBehind(new Fencing(), patient().batchSize(1)).build(this::load);
    cache.put(1L, "first");
    gate.awaitReached();
    cache.put(1L, "second");
    synchronized (queues) { // Or the flusher could renew its turn in between.
      pass(Duration.ofSeconds(3));
      late.get().call();
    }
    gate.open();

    passUntil(() -> rows.get(1L).equals("second") && cache.backlog().stats().waiting() == 0);
    assertThat(batches).hasSizeGreaterThan(1);
  }

  /** Fenced, so that no hold keeps its items in the queue. */
  private final class Fencing implements Writer<Long, String>, FencedWriter<Long, String> {
    private volatile long last;

    @Override
    public long lastBatch(String queue) {
      return last;
    }

    @Override
    public synchronized boolean write(Fence fence, Map<Long, String> puts, Set<Long> removes)
        throws Exception {
      if (last != fence.previous()) {
        return false;
      }
      writer.putAll(puts);
      last = fence.batch();
      return true;
    }

    @Override
    public void put(Long id, String name) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void remove(Long id) {
      throw new UnsupportedOperationException();
    }
  }

  @Test
  void aRowThatAlwaysTimesOutHoldsUpNoOtherAndIsNoDeadLetter() {
    failRow(3, new SQLException("statement timeout", "57014"));
    Cache<Long, String> cache = behind(eager().attempts(1));
    cache.putAll(new TreeMap<>(Map.of(3L, "slow", 4L, "b", 5L, "c", 6L, "d")));
    passUntil(() -> rows.size() == 5);

    trigger = batch -> {};
    passUntil(() -> rows.size() == 6);
    assertThat(events(Event.DeadLetter.class)).isEmpty();
  }

  @Test
  void aCallThatHangsIsReportedAndTheNodeFlushesWithoutIt() throws Exception {
    var gate = new Gate();
    trigger = gate::pass;
    Cache<Long, String> cache = behind(eager());
    cache.put(3L, "first");
    gate.awaitReached();
    trigger = batch -> {};
    cache.put(4L, "second");
    pass(Duration.ofSeconds(61));

    try {
      passUntil(() -> rows.size() == 4);
      eventually(() -> events(Event.BackgroundFailure.class).size() == 1);
    } finally {
      gate.open();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"time", "half full", "maxDelay"})
  void fullBatchesGatherForNineTimesAsLongAsARoundTook(String until) throws Exception {
    trigger = batch -> pass(Duration.ofSeconds(batches.isEmpty() ? 10 : 0));
    QueueOptions options = patient().batchSize(2).capacity(8);
    Cache<Long, String> cache =
        behind(until.equals("maxDelay") ? options.maxDelay(Duration.ofSeconds(75)) : options);
    cache.putAll(Map.of(1L, "a", 2L, "a"));
    eventually(() -> cache.backlog().stats().waiting() == 0);
    cache.putAll(Map.of(1L, "b", 2L, "b"));
    pass(Duration.ofSeconds(70));
    awaitTick();
    awaitTick();
    cache.putAll(Map.of(1L, "c", 2L, "c"));
    assertThat(batches).hasSize(1);

    switch (until) {
      case "time" -> pass(Duration.ofSeconds(25));
      case "maxDelay" -> pass(Duration.ofSeconds(6));
      default -> cache.putAll(Map.of(3L, "c", 4L, "c"));
    }
    eventually(() -> batches.size() > 1);
    assertThat(batches.get(1)).isEqualTo(Map.of(1L, "c", 2L, "c"));
  }

  private void awaitTick() throws InterruptedException {
    var gate = new Gate();
    gate.open();
    tamperOnce("status", step -> gate.pass(step.call()));
    gate.awaitReached();
  }

  @Test
  void lockedRowsDoNotTakeTurnsWhileTheLineWaits() {
    var tries = new AtomicInteger();
    var triesAtWrites = new CopyOnWriteArrayList<Integer>();
    Cache<Long, String> cache = behind(eager().batchSize(1));
    trigger =
        batch -> {
          if (!batch.containsValue("locked")) {
            triesAtWrites.add(tries.get());
            return;
          }
          if (tries.incrementAndGet() == 6) {
            cache.putAll(Map.of(5L, "a", 6L, "b", 7L, "c"));
          }
          pass(Duration.ofSeconds(30));
          throw new SQLException("lock timeout", "55P03");
        };
    cache.putAll(Map.of(3L, "locked", 4L, "locked"));

    passUntil(() -> triesAtWrites.size() >= 3);
    assertThat(triesAtWrites).startsWith(6, 6, 6);
  }

  @Test
  void aRowThatIsSlowToTimeOutLeavesTheOthersAsMuchTime() {
    var tries = new AtomicInteger();
    trigger =
        batch -> {
          if (batch.containsKey(3L)) {
            pass(Duration.ofSeconds(30));
            tries.incrementAndGet();
            throw new SQLException("lock timeout", "55P03");
          }
        };
    Cache<Long, String> cache = behind(eager());
    cache.put(3L, "locked");
    eventually(() -> tries.get() == 2);

    for (String name : List.of("a", "b", "c")) {
      cache.put(4L, name);
      eventually(() -> name.equals(rows.get(4L)));
    }
    assertThat(tries).hasValue(2);
  }
}
