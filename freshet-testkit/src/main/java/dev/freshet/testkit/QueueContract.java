package dev.freshet.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.freshet.spi.Key;
import dev.freshet.spi.Queues;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.Admission;
import dev.freshet.spi.WriteQueue.Batch;
import dev.freshet.spi.WriteQueue.Change;
import dev.freshet.spi.WriteQueue.Fate;
import dev.freshet.spi.WriteQueue.Item;
import dev.freshet.spi.WriteQueue.State;
import dev.freshet.spi.WriteQueue.Status;
import dev.freshet.spi.WriteQueue.Turn;
import dev.freshet.spi.WriteQueue.Verdict;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What every {@link WriteQueue} must do. Extend it, and return queues on a running clock. */
public abstract class QueueContract {
  private static final Duration LONG = Duration.ofHours(1);
  private static final Duration NONE = Duration.ZERO;
  private static final long NO_DEADLINE = 1L << 53;
  private static final Key A = new Key("c:a");
  private static final Key B = new Key("c:b \"é\"");

  private final String name = UUID.randomUUID().toString();

  /** For subclasses. */
  protected QueueContract() {}

  /** The queues under test. */
  protected abstract Queues queues();

  private WriteQueue queue() {
    return queues().queue(name, Queues.Confirmation.NONE);
  }

  @Test
  void changesToOneEntryBecomeOneItemThatKeepsItsPlace() {
    put(A, "1");
    put(B, "2");
    put(A, "3");

    assertEquals(List.of("3", "2"), payloads(take(1, LONG).items()));
    assertEquals("3", text(find(A)));
  }

  @Test
  void payloadsAreOpaqueAndListsMayBeLong() {
    byte[] bytes = new byte[256];
    IntStream.range(0, bytes.length).forEach(i -> bytes[i] = (byte) i);
    List<Change> changes =
        IntStream.range(0, 500).mapToObj(i -> new Change(new Key("c:" + i), bytes, 0)).toList();

    assertEquals(500, queue().enqueue(changes, 500, NO_DEADLINE, false).waiting());
    assertArrayEquals(bytes, find(new Key("c:499")).payload());
    assertEquals(10, take(1, LONG).items().size());
    assertEquals(5, queue().list(State.WAITING, 495, 10).size());
  }

  @Test
  void theLargestBatchIsTakenAndSettled() {
    for (int from = 0; from < 5_000; from += 500) {
      List<Change> changes =
          IntStream.range(from, from + 500)
              .mapToObj(i -> change(new Key("c:" + i), "", 0))
              .toList();
      queue().enqueue(changes, 5_000, NO_DEADLINE, false);
    }
    List<Item> items = queue().take(new Turn(1, LONG, 5_000, 0, false, NONE)).items();
    settle(1, Fate.WRITTEN, NONE, items.stream().map(Item::entry).toArray(Key[]::new));

    assertEquals(5_000, items.size());
    assertEquals(0, queue().status().waiting());
    assertFalse(queue().status().due());
  }

  @Test
  void anItemGoesOnlyWhenWrittenAndUnchanged() {
    put(A, "1");
    put(B, "1");
    take(1, LONG);
    long beforeChange = queue().status().now();
    put(B, "2");
    assertEquals("1", text(find(A)));

    settle(1, Fate.WRITTEN, LONG, A, B);

    assertEquals(Set.of(B), queue().find(List.of(A, B)).items().keySet());
    assertTrue(queue().status().oldest() <= beforeChange, "it waits from when it was taken");
    assertEquals(List.of("2"), payloads(take(2, LONG).items()));
  }

  @Test
  void aFullQueueTakesNoNewEntryAndALateStepChangesNothing() {
    put(A, "1");
    List<Change> both = List.of(change(A, "2", 0), change(B, "2", 0));
    assertEquals(Admission.FULL, queue().enqueue(both, 1, NO_DEADLINE, false).admission());
    assertEquals(Admission.LATE, queue().enqueue(both, 9, 0, false).admission());
    assertEquals(List.of("1"), payloads(queue().list(State.WAITING, 0, 9)));

    assertEquals(
        Admission.QUEUED, queue().enqueue(both.subList(0, 1), 1, NO_DEADLINE, false).admission());
  }

  @Test
  void sumsAreExactUpToTheirLimit() {
    add(A, 1 - WriteQueue.MAX_AMOUNT);
    add(A, -1);
    assertEquals(Admission.FULL, add(A, -1));
    add(A, 3);
    assertEquals(3 - WriteQueue.MAX_AMOUNT, find(A).amount());
  }

  @Test
  void oneFlusherHasTheTurnUntilItEndsOrRunsOut() {
    put(A, "1");
    take(1, NONE);
    assertEquals(Set.of(7L), queue().attend(7, 1, LONG));
    assertTrue(queue().status().busy());
    assertEquals(List.of(), take(2, LONG).items());

    queue().abandon(1);
    assertEquals(Set.of(7L, -8L), queue().attend(-8, 1, LONG));
    Status status = queue().status();
    assertTrue(status.due() && !status.busy());
    assertEquals(1, take(2, LONG).items().size());
  }

  @Test
  void anUnsettledBatchOfDeltasIsResumedExactly() {
    add(A, 5);
    Batch first = queue().take(new Turn(1, NONE, 10, 40, true, NONE));
    add(A, 2);
    add(B, 1);

    Batch again = queue().take(new Turn(2, LONG, 10, 99, true, NONE));
    assertEquals(List.of(42L, 42L), List.of(first.number(), again.number()));
    assertEquals(List.of(true, false), List.of(first.fresh(), again.fresh()));
    assertEquals(List.of(5L), again.items().stream().map(Item::amountTaken).toList());
    settle(1, Fate.WRITTEN, NONE, A);
    assertEquals(List.of(7L, 5L), List.of(find(A).amount(), find(A).amountTaken()));

    settle(2, Fate.WRITTEN, NONE, A);
    settle(2, Fate.WRITTEN, NONE, A);
    assertEquals(List.of(2L, 0L), List.of(find(A).amount(), find(A).amountTaken()));
    assertEquals(44, take(3, LONG).number());
    assertEquals(44, queue().find(List.of(A)).lastBatch());
  }

  @Test
  void theItemsOfALostFlusherAreHeldUntilItReports() {
    put(A, "1");
    take(1, NONE);
    put(A, "2");
    takeOver(2, LONG);
    settle(2, Fate.WRITTEN, LONG, A);
    assertEquals(List.of("2"), payloads(queue().list(State.HELD, 0, 9)));
    assertFalse(queue().status().due());

    settle(1, Fate.WRITTEN, LONG, A);
    assertEquals(List.of("2"), payloads(take(3, LONG).items()));
    settle(3, Fate.WRITTEN, LONG, A);
    assertEquals(Set.of(), queue().find(List.of(A)).items().keySet());
  }

  @Test
  void aWriteThatBeganBeforeTheLostFlusherReportedIsNotTheLast() {
    put(A, "1");
    take(1, NONE);
    takeOver(2, LONG);
    settle(1, Fate.WRITTEN, LONG, A);
    settle(2, Fate.WRITTEN, LONG, A);

    assertEquals(1, queue().status().waiting());
  }

  @Test
  void oneReportDoesNotEndTheHoldOfTwoLostFlushers() {
    put(A, "1");
    take(1, NONE);
    queue().take(new Turn(2, NONE, 10, 0, false, LONG));
    takeOver(3, LONG);
    settle(3, Fate.WRITTEN, LONG, A);
    settle(2, Fate.WRITTEN, LONG, A);

    assertEquals(1, queue().status().held());
  }

  @Test
  void aHeldItemIsWrittenAgainUntilItsHoldEnds() {
    put(A, "1");
    take(1, NONE);
    takeOver(2, Duration.ofNanos(1_000));
    settle(2, Fate.WRITTEN, LONG, A);

    assertEquals(1, take(3, LONG).items().size());
    settle(3, Fate.WRITTEN, LONG, A);
    assertEquals(Set.of(), queue().find(List.of(A)).items().keySet());
  }

  @Test
  void aRejectedItemStepsAsideAndComesBackAlone() {
    put(A, "bad");
    take(1, LONG);
    put(B, "good");
    settle(1, Fate.REJECTED, NONE, A);

    assertEquals(List.of("bad"), payloads(take(2, LONG).items()));
    settle(2, Fate.POSTPONED, LONG, A);
    assertEquals(1, find(A).rejections());
    assertEquals(List.of("good"), payloads(take(3, LONG).items()));
    settle(3, Fate.RETURNED, NONE, B);
    put(A, "better");
    assertEquals(0, find(A).rejections());
    assertEquals(List.of(1L, 1L), List.of(queue().status().waiting(), queue().status().retrying()));
  }

  @Test
  void aDeadLetterStaysUntilReplayedReplacedOrDiscarded() {
    put(A, "bad");
    kill(1);
    assertEquals("because", queue().list(State.DEAD, 0, 9).get(0).reason());
    assertEquals(List.of(), take(2, LONG).items());
    assertEquals(1, queue().replay(List.of(A, B)));
    assertFalse(queue().discard(A));

    kill(3);
    put(A, "better");
    assertEquals(0, queue().replay(List.of(A)));
    assertEquals("", find(A).reason());

    kill(4);
    add(A, 1);
    assertTrue(queue().discard(A));
    assertEquals(Set.of(), queue().find(List.of(A)).items().keySet());
  }

  @Test
  void aVerdictOnAnOldValueDoesNotKillItsReplacement() {
    put(A, "bad");
    take(1, LONG);
    put(A, "better");
    settle(1, Fate.DEAD, NONE, A);

    assertEquals(List.of("better"), payloads(take(2, LONG).items()));
  }

  @Test
  void theLineGoesAheadOfARetryIfTheTurnSaysSo() {
    put(A, "bad");
    take(1, LONG);
    put(B, "good");
    settle(1, Fate.POSTPONED, NONE, A);

    assertEquals(List.of("good"), payloads(takeLineFirst(2).items()));
    settle(2, Fate.WRITTEN, NONE, B);
    assertEquals(List.of("bad"), payloads(takeLineFirst(3).items()));
  }

  @Test
  void aBatchIsLimitedInBytesAndALookUpIsNot() {
    byte[] large = new byte[1 << 20];
    List<Key> entries = IntStream.range(0, 1_200).mapToObj(i -> new Key("c:" + i)).toList();
    put(A, "small");
    for (Key entry : entries.subList(0, 6)) {
      queue().enqueue(List.of(new Change(entry, large, 0)), 9, NO_DEADLINE, false);
    }
    put(entries.get(1_199), "last");

    assertEquals(7, queue().find(entries).items().size());
    assertEquals(5, take(1, LONG).items().size());
  }

  @Test
  void anItemThatWasAbandonedAloneStepsAsideForTheLine() {
    put(A, "slow");
    take(1, LONG);
    put(B, "good");
    queue().abandon(1);

    assertEquals(List.of("good"), payloads(takeLineFirst(2).items()));
    assertEquals(List.of("slow"), payloads(queue().list(State.RETRYING, 0, 9)));
  }

  @Test
  void aLostFlushersHoldAppliesWhoeverTakesOver() {
    put(A, "1");
    queue().take(new Turn(1, NONE, 10, 0, false, LONG));
    takeOver(2, NONE);
    settle(2, Fate.WRITTEN, LONG, A);

    assertEquals(1, queue().status().held());
  }

  @Test
  void aFlusherMayStayForLongerThanItsTurn() {
    put(A, "1");
    take(1, LONG);
    queue().attend(7, 1, NONE, LONG);

    assertFalse(queue().status().busy());
    assertEquals(Set.of(7L), queue().attend(8, 2, NONE));
  }

  @Test
  void aRetryThatWasAbandonedLetsTheLineGoFirst() {
    put(A, "slow");
    take(1, LONG);
    settle(1, Fate.POSTPONED, NONE, A);
    put(B, "good");
    assertEquals(List.of("slow"), payloads(take(2, LONG).items()));
    queue().abandon(2);

    assertEquals(List.of("good"), payloads(take(3, LONG).items()));
  }

  @Test
  void aRetryThatWasAbandonedDoesNotWaitForTheTimeSinceThen() {
    put(A, "slow");
    take(1, LONG);
    settle(1, Fate.POSTPONED, NONE, A);
    long began = queue().status().now();
    take(2, LONG);
    queue().abandon(2);
    passMicros(queue().status().now() - began + 50_000);
    take(3, NONE);
    passMicros(1);

    assertEquals(List.of("slow"), payloads(take(4, LONG).items()));
  }

  private void passMicros(long micros) {
    long until = queue().status().now() + micros;
    while (queue().status().now() <= until) {
      Thread.onSpinWait();
    }
  }

  @Test
  void registeredQueuesAreListed() {
    queue().register();
    assertTrue(queues().queueNames().contains(name));
  }

  private void put(Key entry, String payload) {
    queue().enqueue(List.of(change(entry, payload, 0)), 9, NO_DEADLINE, false);
  }

  private Admission add(Key entry, long delta) {
    return queue().enqueue(List.of(change(entry, "", delta)), 9, NO_DEADLINE, false).admission();
  }

  private Batch take(long turn, Duration life) {
    return queue().take(new Turn(turn, life, 10, 0, false, NONE));
  }

  private Batch takeLineFirst(long turn) {
    return queue().take(new Turn(turn, LONG, 10, 0, false, NONE, true));
  }

  private void takeOver(long turn, Duration hold) {
    assertEquals(1, queue().take(new Turn(turn, LONG, 10, 0, false, hold)).items().size());
  }

  private void kill(long turn) {
    take(turn, LONG);
    settle(turn, Fate.DEAD, NONE, A);
  }

  private void settle(long turn, Fate fate, Duration delay, Key... entries) {
    List<Verdict> verdicts =
        Arrays.stream(entries).map(entry -> new Verdict(entry, fate, delay, "because")).toList();
    queue().settle(turn, verdicts, false);
  }

  private Item find(Key entry) {
    return requireNonNull(queue().find(List.of(entry)).items().get(entry), "no item");
  }

  private static Change change(Key entry, String payload, long delta) {
    return new Change(entry, payload.getBytes(UTF_8), delta);
  }

  private static List<String> payloads(List<Item> items) {
    return items.stream().map(QueueContract::text).toList();
  }

  private static String text(Item item) {
    return new String(item.payload(), UTF_8);
  }
}
