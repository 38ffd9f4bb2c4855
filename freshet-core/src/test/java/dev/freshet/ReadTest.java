package dev.freshet;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.codec.TypeRef;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReadTest extends Rig {
  private final Freshet a = node();
  private final Freshet b = node();

  @Test
  void oneLoadServesBothTiersOfAllNodes() {
    Cache<Long, String> onA = names(a).build(this::load);
    Cache<Long, String> onB = names(b).build(this::load);

    assertThat(List.of(onA.get(1L), onA.get(1L), onB.get(1L), onB.get(1L))).containsOnly("old");

    assertThat(loads).hasValue(1);
    assertThat(onA.stats().nearHits()).isEqualTo(1);
    assertThat(onB.stats().storeHits()).isEqualTo(1);
    assertThat(onB.stats().nearHits()).isEqualTo(1);
    assertThat(onA.stats().hitRate()).isEqualTo(0.5);
  }

  @Test
  void withNoNearTierEveryHitComesFromTheStore() {
    Cache<Long, String> cache = names(a).nearSize(0).build(this::load);
    IntStream.range(0, 3).forEach(i -> cache.get(1L));
    assertThat(cache.stats().storeHits()).isEqualTo(2);
    assertThat(cache.stats().nearEntries()).isZero();
  }

  @Test
  void theNearTierIsBoundedInEntriesAndInBytes() {
    Cache<Long, String> few = names(a).nearSize(50).build(id -> "x");
    Cache<Long, String> large =
        a.cache("large", Long.class, String.class)
            .nearBytes(1 << 20)
            .build(id -> "x".repeat(50_000));
    for (long id = 0; id < 200; id++) {
      few.get(id);
      large.get(id);
    }
    assertThat(few.stats().nearEntries()).isEqualTo(50);
    assertThat(large.stats().nearEntries()).isBetween(1L, (1L << 20) / 50_000);
  }

  @Test
  void getAllLoadsOnlyTheMissingKeysInOneCall() {
    List<List<Long>> calls = new ArrayList<>();
    Cache<Long, String> cache =
        names(a)
            .bulkLoader(
                ids -> {
                  calls.add(ids);
                  return ids.stream()
                      .filter(id -> id != 99)
                      .collect(Collectors.toMap(id -> id, id -> "row" + id));
                })
            .build();
    List<Long> ids = LongStream.range(0, 100).boxed().toList();
    cache.getAll(ids.subList(0, 60));

    Map<Long, String> all = cache.getAll(ids);

    assertThat(all.keySet()).containsExactlyElementsOf(ids.subList(0, 99));
    assertThat(cache.get(99L)).isNull();
    assertThat(calls).containsExactly(ids.subList(0, 60), ids.subList(60, 100));
  }

  @Test
  void getAllTakesRepeatedKeysAndASingleLoader() {
    Cache<Long, String> cache = names(a).build(this::load);
    assertThat(cache.getAll(List.of(2L, 1L, 2L, 3L)))
        .containsExactly(Map.entry(2L, "two"), Map.entry(1L, "old"));
    assertThat(cache.getAll(List.of())).isEmpty();
    assertThat(loads).hasValue(3);
  }

  @Test
  void aStampedeOnTwoNodesLoadsOnce() throws Exception {
    var gate = new Gate();
    List<Future<String>> reads = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Cache<Long, String> cache = names(i % 2 == 0 ? a : b).build(id -> gate.pass(load(id)));
      reads.add(untilBlocked(() -> cache.get(1L)));
    }
    gate.open();
    for (Future<String> read : reads) {
      assertThat(read.get()).isEqualTo("old");
    }
    assertThat(loads).hasValue(1);
  }

  @Test
  void aLoadKeepsItsLeaseForAsLongAsItRuns() throws Exception {
    var gate = new Gate();
    Future<String> slow = inBackground(() -> names(a).build().get(1L, id -> gate.pass(load(id))));
    gate.awaitReached();
    for (int i = 0; i < 3; i++) {
      steps.clear();
      skip(Duration.ofMillis(600));
      eventually(() -> steps.contains("extend"));
    }
    gate.open();
    slow.get();
    assertThat(names(b).build(this::load).get(1L)).isEqualTo("old");
    assertThat(loads).hasValue(1);
  }

  @Test
  void aFailedLoadReachesAllItsCallersAsItselfAndIsNotCached() throws Exception {
    var failure = new SQLException("no database");
    var gate = new Gate();
    Cache<Long, String> cache =
        names(a)
            .build(
                id -> {
                  throw gate.pass(failure);
                });
    Future<String> leader = untilBlocked(() -> cache.get(1L));
    Future<String> follower = untilBlocked(() -> cache.get(1L));
    gate.open();

    assertThatThrownBy(leader::get).cause().isSameAs(failure);
    assertThatThrownBy(follower::get).cause().isSameAs(failure);
    assertThat(store.fetch(List.of(new Key("name:1")))).containsExactly(Entry.ABSENT);
    assertThat(cache.get(1L, this::load)).isEqualTo("old");
    assertThat(events(Event.LoadFailed.class)).hasSize(1);
  }

  @Test
  void anInterruptedLoaderDoesNotFailThoseWaitingForIt() throws Exception {
    var gate = new Gate();
    Cache<Long, String> cache = names(a).build(this::load);
    Future<String> leader = untilBlocked(() -> cache.get(1L, id -> gate.pass("never")));
    Future<String> follower = untilBlocked(() -> cache.get(1L));
    leader.cancel(true);
    assertThat(follower.get()).isEqualTo("old");
  }

  @Test
  void aLoaderThatNeedsItsOwnKeyFailsAndNamesIt() {
    Cache<Long, String> cache = names(a).build();
    assertThatThrownBy(() -> cache.get(1L, one -> cache.get(2L, two -> cache.get(1L, this::load))))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("name:1");
    assertThat(cache.get(1L, this::load)).isEqualTo("old");
  }

  @Test
  void aCycleAcrossThreadsOrNodesFailsToo() {
    for (Freshet other : List.of(a, b)) {
      var bothLoading = new CyclicBarrier(2);
      Future<String> first = inBackground(() -> readInCycle(names(a).build(), 1, bothLoading));
      Future<String> second = inBackground(() -> readInCycle(names(other).build(), 2, bothLoading));
      assertThatThrownBy(first::get).hasCauseInstanceOf(IllegalStateException.class);
      assertThatThrownBy(second::get).hasCauseInstanceOf(IllegalStateException.class);
    }
  }

  private static String readInCycle(Cache<Long, String> cache, long id, CyclicBarrier start)
      throws Exception {
    return cache.get(
        id,
        key -> {
          if (start != null) {
            start.await();
          }
          return readInCycle(cache, 3 - key, null);
        });
  }

  @Test
  void aBulkLoaderMayReadAKeyOfItsOwnBatch() {
    Cache<Long, String> cache = names(a).build(this::load);
    assertThat(
            cache.getAll(
                List.of(1L, 2L), ids -> Map.of(1L, "child of " + cache.get(2L), 2L, "two")))
        .containsEntry(1L, "child of two");
  }

  @Test
  void aChangeToAValueFromTheCacheIsSeenByNobodyElse() {
    Cache<Long, List<String>> cache =
        a.cache("list", Long.class, new TypeRef<List<String>>() {})
            .build(id -> new ArrayList<>(List.of(load(id))));
    cache.get(1L).add("loaded");
    cache.get(1L).add("near");
    assertThat(cache.get(1L)).containsExactly("old");
    assertThat(loads).hasValue(1);
  }

  @Test
  void anImmutableValueIsShared() {
    record Name(String text) {}
    Cache<Long, Name> cache = a.cache("record", Long.class, Name.class).build(id -> new Name("x"));
    cache.get(1L);
    assertThat(cache.get(1L)).isSameAs(cache.get(1L));
  }

  @Test
  void aMutableKeyCannotDisturbItsEntry() {
    Cache<Object, String> cache =
        a.cache("any", Object.class, String.class).build(Object::toString);
    List<String> key = new ArrayList<>(List.of("a"));
    cache.get(key);
    key.add("b");
    assertThat(cache.get(key)).isEqualTo("[a, b]");
    assertThat(cache.get(List.of("a"))).isEqualTo("[a]");
  }

  @Test
  void anOversizedValueIsReturnedButNotCached() {
    Cache<Long, String> cache = names(a).maxValueBytes(100).build(id -> load(id).repeat(100));
    assertThat(cache.get(1L)).hasSize(300).isEqualTo(cache.get(1L));
    assertThat(loads).hasValue(2);
    assertThat(events(Event.NotCached.class).get(0).reason()).contains("maxValueBytes");
  }

  @Test
  void releasesWithDifferentValueTypesMissButReachEachOther() {
    Cache<Long, String> text = names(a).build(this::load);
    Cache<Long, Integer> length =
        b.cache("name", Long.class, Integer.class).build(id -> load(id).length());
    assertThat(text.get(1L)).isEqualTo("old");
    assertThat(length.get(1L)).isEqualTo(3);

    length.write(1L, () -> rows.put(1L, "newer"));

    assertThat(text.get(1L)).isEqualTo("newer");
    assertThat(length.get(1L)).isEqualTo(5);
  }

  @Test
  void asyncReadsLoadElsewhereAndHitAtOnce() throws Exception {
    var gate = new Gate();
    Cache<Long, String> cache =
        names(a).maxStaleness(Duration.ofMinutes(1)).build(id -> gate.pass(load(id)));
    CompletableFuture<String> miss = cache.getAsync(1L);
    gate.awaitReached();
    assertThat(miss).isNotDone();
    gate.open();

    assertThat(miss.get()).isEqualTo("old");
    assertThat(cache.getAsync(1L)).isCompletedWithValue("old");
    assertThat(cache.getAllAsync(List.of(1L, 2L)).get()).hasSize(2);
  }

  @Test
  void anAsyncReadFailsWithTheLoadersOwnException() {
    var failure = new SQLException();
    CompletableFuture<String> read =
        names(a)
            .build()
            .getAsync(
                1L,
                id -> {
                  throw failure;
                });
    assertThat(read.handle((value, thrown) -> thrown).join()).isSameAs(failure);
  }

  @Test
  void anUncachedReadSeesWhatBypassedTheCache() {
    Cache<Long, String> cache = names(a).build(this::load);
    cache.get(1L);
    rows.put(1L, "new");
    assertThat(cache.getUncached(1L)).isEqualTo("new");
    assertThat(cache.get(1L)).isEqualTo("old");
  }

  @Test
  void aLoadThatHangsHoldsUpItsKeyOnlyForMaxLoadTime() throws Exception {
    Cache<Long, String> cache = names(a).maxLoadTime(Duration.ofMinutes(1)).build(this::load);
    var hung = new Gate();
    Future<String> late = inBackground(() -> cache.get(1L, id -> hung.pass("late")));
    hung.awaitReached();
    skip(Duration.ofMinutes(2));

    assertThat(inBackground(() -> cache.get(1L)).get(10, SECONDS)).isEqualTo("old");

    assertThat(cache.get(1L)).isEqualTo("old");
    assertThat(loads).hasValue(1);
    hung.open();
    assertThat(late.get()).isEqualTo("late");
  }
}
