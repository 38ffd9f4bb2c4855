package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RefreshTest extends Rig {
  private static final Duration TTL = Duration.ofMinutes(10);
  private static final Duration LOAD_TIME = Duration.ofSeconds(1);

  private final Freshet a = node();
  private final Freshet b = node();
  private final Gate refresh = new Gate();

  /** The first load takes a second, and the second one waits at the gate. */
  private Cache<Long, String> refreshing(Freshet node) {
    return names(node)
        .ttl(TTL)
        .jitter(0)
        .keyTags(id -> List.of("tag"))
        .refreshAhead()
        .build(
            id -> {
              String row = load(id);
              if (loads.get() == 1) {
                skip(LOAD_TIME);
              }
              return loads.get() == 2 ? refresh.pass(row) : row;
            });
  }

  private void startRefresh(Cache<Long, String> cache) throws InterruptedException {
    cache.get(1L);
    rows.put(1L, "refreshed");
    skip(TTL.minus(LOAD_TIME.multipliedBy(2)));
    assertThat(cache.get(1L)).isEqualTo("old");
    refresh.awaitReached();
  }

  @Test
  void oneNodeRefreshesWhileAllKeepReading() throws Exception {
    Cache<Long, String> onA = refreshing(a);
    Cache<Long, String> onB = refreshing(b);
    startRefresh(onA);
    assertThat(List.of(onA.get(1L), onB.get(1L))).containsOnly("old");
    refresh.open();

    eventually(() -> "refreshed".equals(onA.get(1L)) && "refreshed".equals(onB.get(1L)));
    assertThat(loads).hasValue(2);
    assertThat(onA.stats().misses() + onB.stats().misses()).isEqualTo(1);
  }

  @Test
  void aWriteBeatsARefresh() throws Exception {
    beatRefresh(() -> refreshing(b).invalidate(1L));
  }

  @Test
  void aTagBeatsARefresh() throws Exception {
    beatRefresh(() -> b.invalidateTag("tag"));
  }

  private void beatRefresh(Runnable invalidation) throws InterruptedException {
    Cache<Long, String> onA = refreshing(a);
    startRefresh(onA);
    rows.put(1L, "written");
    invalidation.run();
    refresh.open();
    eventually(() -> onA.stats().loads() == 2);
    assertThat(List.of(onA.get(1L), refreshing(b).get(1L))).containsOnly("written");
  }

  @Test
  void keysReadOnceAreNeverRefreshed() {
    Cache<Long, String> cache = names(a).nearSize(100).refreshAhead().build(id -> "x");
    LongStream.range(0, 5_000).forEach(cache::get);
    skip(Duration.ofHours(1));
    assertThat(cache.stats().loads()).isEqualTo(5_000);
    assertThat(cache.stats().nearEntries()).isEqualTo(100);
  }

  @Test
  void warmUpLoadsWhatIsMissingOnOneNodeAtATime() throws Exception {
    Cache<Long, String> onB = names(b).build(this::load);
    onB.get(1L);
    Cache<Long, String> onA = names(a).build(id -> refresh.pass(load(id)));
    Future<Boolean> warming = inBackground(() -> onA.warmUp(List.of(1L, 2L), 1000));
    refresh.awaitReached();

    assertThat(onB.warmUp(List.of(1L, 2L), 1000)).isFalse();
    refresh.open();

    assertThat(warming.get()).isTrue();
    assertThat(onB.get(2L)).isEqualTo("two");
    assertThat(loads).hasValue(2);
  }

  @Test
  void warmUpKeepsToItsRate() {
    List<Long> startedAt = new ArrayList<>();
    names(a)
        .build(id -> String.valueOf(startedAt.add(System.nanoTime())))
        .warmUp(List.of(1L, 2L, 3L), 10);
    assertThat(Duration.ofNanos(startedAt.get(2) - startedAt.get(0)))
        .isGreaterThan(Duration.ofMillis(100));
  }

  @Test
  void aReloadReplacesValuesEverywhereWithoutEmptyingTheCache() throws Exception {
    Cache<Long, String> reader = names(node()).build(this::load);
    reader.get(1L);
    rows.put(1L, "reloaded");
    for (Freshet node : List.of(a, b)) {
      names(node)
          .reloadEvery(Duration.ofHours(1), () -> List.of(1L), 1000)
          .build(id -> refresh.pass(load(id)));
    }
    refresh.awaitReached();
    assertThat(reader.get(1L)).isEqualTo("old");
    refresh.open();

    eventually(() -> "reloaded".equals(reader.get(1L)));
    assertThat(loads).hasValue(2);
  }
}
