package dev.freshet.testkit;

import static dev.freshet.spi.Entry.ABSENT;
import static dev.freshet.spi.Entry.WRITING;
import static dev.freshet.spi.Store.NO_TOKEN;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.freshet.spi.Entry;
import dev.freshet.spi.Entry.Leased;
import dev.freshet.spi.Entry.Value;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import dev.freshet.spi.Store.Claim;
import dev.freshet.spi.Store.Closed;
import dev.freshet.spi.Store.Fill;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every {@link Store} must do. Extend it to test one. */
public abstract class StoreContract {
  private static final Duration SHORT = Duration.ofMillis(5);
  private static final Duration LONG = Duration.ofMinutes(10);
  private static final Duration WINDOW = Duration.ofNanos(2_500_001);
  private static final byte[] PAYLOAD = {1, 2, 3};

  /** Too long for a double, and negative. */
  private static final long IDENTITY = Long.MIN_VALUE + 1;

  private static final Key KEY = new Key("product:1");
  private static final Key OTHER = new Key("product:ü 😀");
  private static final List<Key> ONE = List.of(KEY);
  private static final List<Key> BOTH = List.of(KEY, OTHER);

  private Store store;

  /** For subclasses. */
  protected StoreContract() {}

  /** Returns a store with no entries and no log, and room for 20 MB. The suite closes it. */
  protected abstract Store newStore();

  /** Lets at least this much time pass on the store's clock. It is never more than 10 ms. */
  protected abstract void elapse(Duration time) throws InterruptedException;

  @BeforeEach
  final void openStore() {
    store = newStore();
  }

  @AfterEach
  final void closeStore() {
    store.close();
  }

  @Test
  final void grantsALeaseToTheFirstReaderOnly() {
    assertEquals(ABSENT, fetch(KEY));
    assertEquals(new Leased(IDENTITY), lease(KEY, IDENTITY, LONG));
    assertEquals(new Leased(IDENTITY), lease(KEY, IDENTITY + 1, LONG));
    assertEquals(List.of(ABSENT, new Leased(IDENTITY)), store.fetch(List.of(OTHER, KEY)));
  }

  @Test
  final void grantsALeaseToOneOfManyThreads() throws Exception {
    List<Claim> claims = keys(200).stream().map(key -> new Claim(key, NO_TOKEN)).toList();
    List<Callable<List<Entry>>> readers =
        LongStream.rangeClosed(1, 8)
            .<Callable<List<Entry>>>mapToObj(token -> () -> store.lease(claims, token, LONG))
            .toList();
    ExecutorService threads = Executors.newFixedThreadPool(readers.size());
    try {
      for (Future<List<Entry>> answer : threads.invokeAll(readers)) {
        assertEquals(store.fetch(keys(200)), answer.get());
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  final void leasesOverAValueOnlyIfTheClaimNamesIt() {
    put(KEY, 7, LONG);
    assertEquals(7, tokenOf(lease(KEY, 8, LONG)));
    assertEquals(7, tokenOf(store.lease(List.of(new Claim(KEY, 6)), 8, LONG).get(0)));
    assertEquals(List.of(new Leased(8)), store.lease(List.of(new Claim(KEY, 7)), 8, LONG));
    assertEquals(List.of(new Leased(8)), store.lease(List.of(new Claim(KEY, 8)), 9, LONG));
  }

  @Test
  final void fillsOnlyOverTheExpectedLeaseOrValue() {
    fill(KEY, 1, 2, LONG);
    assertEquals(ABSENT, fetch(KEY));
    lease(KEY, 3, LONG);
    fill(KEY, 1, 2, LONG);
    assertEquals(new Leased(3), fetch(KEY));
    fill(KEY, 3, 4, LONG);
    fill(KEY, 3, 5, LONG);
    assertEquals(4, tokenOf(fetch(KEY)));
    fill(KEY, 4, 6, LONG);
    assertEquals(6, tokenOf(fetch(KEY)));
  }

  @Test
  final void returnsPayloadsWholeAndNeverOverstatesTheirLife() throws InterruptedException {
    for (int size : new int[] {0, 1, 270, 3 << 20}) {
      byte[] payload = new byte[size];
      new Random(size).nextBytes(payload);
      Key key = new Key("size:" + size);
      lease(key, 1, LONG);
      store.fill(List.of(new Fill(key, 1, 2, payload, LONG)));
      elapse(SHORT);
      Value value = assertInstanceOf(Value.class, fetch(key));
      assertArrayEquals(payload, value.payload());
      assertBetween(LONG.dividedBy(2), value.timeLeft(), LONG.minus(SHORT));
    }
  }

  @Test
  final void takesTheLongestTtl() {
    put(KEY, 1, Duration.ofSeconds(Long.MAX_VALUE));
    assertTrue(assertInstanceOf(Value.class, fetch(KEY)).timeLeft().toDays() > 365);
  }

  @Test
  final void expiresEveryKindOfEntry() throws InterruptedException {
    List<Key> keys = keys(4);
    lease(keys.get(0), 1, SHORT);
    put(keys.get(1), 2, SHORT);
    store.mark(keys.subList(2, 3), 3, SHORT);
    store.stamp(keys.subList(3, 4), 4, SHORT);
    outliveShort();
    fill(keys.get(0), 1, 5, LONG);
    assertEquals(Collections.nCopies(4, ABSENT), store.fetch(keys));
  }

  @Test
  final void releasesOnlyItsOwnLease() {
    lease(KEY, 1, LONG);
    put(OTHER, 2, LONG);
    store.release(BOTH, 2);
    assertEquals(new Leased(1), fetch(KEY));
    assertEquals(2, tokenOf(fetch(OTHER)));
    store.release(BOTH, 1);
    assertEquals(ABSENT, fetch(KEY));
  }

  @Test
  final void restartsTheLifeOfItsOwnLeasesAndIdsOnly() throws InterruptedException {
    List<Key> keys = keys(5);
    lease(keys.get(0), 1, LONG);
    store.mark(keys.subList(1, 2), 1, LONG);
    lease(keys.get(2), 2, LONG);
    store.mark(keys.subList(3, 4), 2, LONG);
    put(keys.get(4), 1, LONG);
    store.extend(keys, 1, SHORT);
    outliveShort();
    assertEquals(List.of(ABSENT, ABSENT, new Leased(2), WRITING), store.fetch(keys.subList(0, 4)));
    assertEquals(1, tokenOf(fetch(keys.get(4))));
  }

  @Test
  final void stampsAbsentTagsAndOnlyEverLengthensTheRest() {
    Value first = assertInstanceOf(Value.class, store.stamp(ONE, 1, LONG).get(0));
    assertEquals(1, first.token());
    assertEquals(0, first.payload().length);
    store.stamp(ONE, 2, LONG.multipliedBy(3));
    Value last = assertInstanceOf(Value.class, store.stamp(ONE, 3, SHORT).get(0));
    assertEquals(1, last.token());
    assertBetween(LONG.multipliedBy(2), last.timeLeft(), LONG.multipliedBy(3));
  }

  @Test
  final void leavesMarksAndLeasesUnstamped() {
    store.mark(ONE, 1, LONG);
    lease(OTHER, 2, LONG);
    assertEquals(List.of(WRITING, new Leased(2)), store.stamp(BOTH, 3, LONG));
  }

  @Test
  final void aMarkDropsValuesAndLeasesAndKeepsReadersOut() {
    put(KEY, 1, LONG);
    lease(OTHER, 2, LONG);
    store.mark(BOTH, 3, LONG);
    fill(KEY, 3, 4, LONG);
    assertEquals(WRITING, lease(KEY, 5, LONG));
    assertFalse(store.unmark(BOTH, 3));
    fill(OTHER, 2, 6, LONG);
    assertEquals(List.of(ABSENT, ABSENT), store.fetch(BOTH));
  }

  @Test
  final void aMarkGoesWithItsLastWriter() {
    store.mark(ONE, 1, LONG);
    store.mark(ONE, 2, LONG);
    assertFalse(store.unmark(ONE, 1));
    assertEquals(WRITING, fetch(KEY));
    assertFalse(store.unmark(ONE, 2));
    assertEquals(ABSENT, fetch(KEY));
  }

  @Test
  final void eachWriterIdExpiresOnItsOwnAndForGood() throws InterruptedException {
    store.mark(BOTH, 1, LONG);
    store.mark(BOTH, 2, SHORT);
    outliveShort();
    store.extend(ONE, 2, LONG);
    assertTrue(store.unmark(ONE, 2));
    assertEquals(List.of(WRITING, WRITING), store.fetch(BOTH));
    assertFalse(store.unmark(BOTH, 1));
    assertEquals(List.of(ABSENT, ABSENT), store.fetch(BOTH));
  }

  @Test
  final void repairsWhereTheMarkWasLost() {
    List<Key> keys = keys(4);
    put(keys.get(0), 1, LONG);
    lease(keys.get(1), 2, LONG);
    store.mark(keys.subList(2, 3), 3, LONG);
    keys.forEach(key -> assertTrue(store.unmark(List.of(key), 4)));
    assertEquals(List.of(ABSENT, ABSENT, WRITING, ABSENT), store.fetch(keys));
  }

  @Test
  final void aWideTagsMarkReachesEveryCopy() {
    List<Key> tag = List.of(new Key(Key.WIDE + "product"));
    List<Key> copies =
        keys(300).stream().map(key -> store.copyFor(tag.get(0), key)).distinct().toList();
    store.stamp(copies, 1, LONG);
    store.open(tag, 2, LONG);
    assertEquals(Collections.nCopies(copies.size(), WRITING), store.fetch(copies));
    assertFalse(store.close(tag, 2).repaired());
    assertEquals(Collections.nCopies(copies.size(), ABSENT), store.fetch(copies));
    copies.forEach(copy -> assertEquals(tag.get(0).hash(), copy.hash()));
  }

  @Test
  final void onlyASyncCreatesTheLogAndFixesItsWindow() {
    assertEquals(Log.Tail.MISSING, store.append(ONE));
    assertEquals(Log.Tail.MISSING, store.open(ONE, 1, LONG));
    assertEquals(new Closed(false, Log.Tail.MISSING), store.close(ONE, 1));
    Log.Page first = sync(Log.Tail.MISSING);
    assertEquals(tailAt(0), first.tail());
    assertFalse(first.complete());
    assertEquals(tailAt(0), store.sync(Log.Tail.MISSING, 9, LONG).tail());
  }

  @Test
  final void syncsEveryRecordAfterAPosition() {
    sync(Log.Tail.MISSING);
    assertEquals(tailAt(2), store.append(BOTH));
    assertEquals(tailAt(3), store.append(ONE));
    assertRecords(1, OTHER.hash(), KEY.hash());
    assertRecords(3);
    assertGap(new Log.Tail(IDENTITY + 1, 1, WINDOW));
    assertGap(tailAt(4));
  }

  @Test
  final void keepsExactlyItsCapacityOfRecords() {
    sync(Log.Tail.MISSING);
    List<Key> keys = keys(Log.CAPACITY + 10);
    assertEquals(tailAt(keys.size()), store.append(keys));
    long[] hashes = keys.stream().mapToLong(Key::hash).toArray();
    for (int from : new int[] {10, Log.CAPACITY - 1, Log.CAPACITY, Log.CAPACITY + 1}) {
      assertRecords(from, Arrays.copyOfRange(hashes, from, hashes.length));
    }
    assertGap(tailAt(9));
  }

  @Test
  final void openAndCloseEachAppendAndARepairAppendsAgain() {
    sync(Log.Tail.MISSING);
    assertEquals(tailAt(2), store.open(BOTH, 1, LONG));
    assertEquals(List.of(WRITING, WRITING), store.fetch(BOTH));
    assertEquals(new Closed(false, tailAt(4)), store.close(BOTH, 1));
    put(KEY, 2, LONG);
    assertEquals(new Closed(true, tailAt(6)), store.close(ONE, 3));
    assertEquals(ABSENT, fetch(KEY));
    assertRecords(
        2, KEY.closing().hash(), OTHER.closing().hash(), KEY.closing().hash(), KEY.hash());
  }

  @Test
  final void keepsASoleReaderOnlyUntilAnotherNodeSyncs() {
    Log.Tail claimed = store.sync(sync(Log.Tail.MISSING).tail().readOnlyBy(5), 5, LONG).tail();
    assertEquals(5, claimed.soleReader());
    assertEquals(5, store.sync(claimed, 6, LONG).tail().soleReader());
    assertEquals(5, store.append(ONE).soleReader());

    assertEquals(tailAt(1), sync(tailAt(0)).tail());

    assertEquals(tailAt(1), store.sync(claimed, 7, LONG).tail());
  }

  @Test
  final void takesLongListsAndAnswersInOrder() {
    sync(Log.Tail.MISSING);
    List<Key> keys = keys(8_100);
    store.lease(keys.stream().map(key -> new Claim(key, NO_TOKEN)).toList(), 1, LONG);
    store.fill(keys.stream().map(key -> new Fill(key, 1, key.hash(), PAYLOAD, LONG)).toList());
    assertEquals(
        keys.stream().map(Key::hash).toList(),
        store.fetch(keys).stream().map(StoreContract::tokenOf).toList());
    assertEquals(tailAt(keys.size()), store.open(keys, 2, LONG));
    assertEquals(new Closed(false, tailAt(2L * keys.size())), store.close(keys, 2));
    assertEquals(Collections.nCopies(keys.size(), ABSENT), store.fetch(keys));
  }

  @Test
  final void finishesAStepThroughAnInterrupt() {
    for (Key key : BOTH) {
      Thread.currentThread().interrupt();
      try {
        assertEquals(new Leased(1), lease(key, 1, LONG));
      } finally {
        assertTrue(Thread.interrupted());
      }
    }
  }

  private Entry fetch(Key key) {
    return store.fetch(List.of(key)).get(0);
  }

  private Entry lease(Key key, long token, Duration ttl) {
    return store.lease(List.of(new Claim(key, NO_TOKEN)), token, ttl).get(0);
  }

  private void fill(Key key, long expected, long token, Duration ttl) {
    store.fill(List.of(new Fill(key, expected, token, PAYLOAD, ttl)));
  }

  private void put(Key key, long token, Duration ttl) {
    lease(key, -token, LONG);
    fill(key, -token, token, ttl);
  }

  private Log.Page sync(Log.Tail from) {
    return store.sync(from, IDENTITY, WINDOW);
  }

  private void outliveShort() throws InterruptedException {
    elapse(SHORT.multipliedBy(2));
  }

  private void assertRecords(long from, long... hashes) {
    Log.Page page = sync(tailAt(from));
    assertTrue(page.complete());
    assertArrayEquals(hashes, page.hashes());
    assertEquals(tailAt(from + hashes.length), page.tail());
  }

  private void assertGap(Log.Tail from) {
    Log.Page page = sync(from);
    assertFalse(page.complete());
    assertEquals(0, page.hashes().length);
  }

  private static void assertBetween(Duration least, Duration actual, Duration most) {
    assertTrue(least.compareTo(actual) <= 0 && actual.compareTo(most) <= 0, actual::toString);
  }

  private static Log.Tail tailAt(long offset) {
    return new Log.Tail(IDENTITY, offset, WINDOW);
  }

  private static long tokenOf(Entry entry) {
    return assertInstanceOf(Value.class, entry).token();
  }

  private static List<Key> keys(int count) {
    return IntStream.range(0, count).mapToObj(i -> new Key("item:" + i)).toList();
  }
}
