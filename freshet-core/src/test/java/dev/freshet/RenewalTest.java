package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What becomes of a near copy while the log moves on. */
class RenewalTest extends Rig {
  private static final Duration PAST_ANY_WINDOW = Duration.ofMillis(60);

  @Test
  void aKeyThatWasWrittenIsLeasedWithoutAFetch() {
    Cache<Long, String> cache = names(node()).build(this::load);
    cache.get(1L);
    cache.write(1L, () -> rows.put(1L, "new"));
    steps.clear();

    assertThat(cache.get(1L)).isEqualTo("new");
    assertThat(List.copyOf(steps))
        .filteredOn(step -> !step.equals("sync"))
        .containsExactly("lease", "fill");
  }

  @Test
  void andTheLeaseBringsTheValueIfAnotherNodeHasLoadedIt() {
    Cache<Long, String> here = names(node()).build(this::load);
    Cache<Long, String> there = names(node()).build(this::load);
    here.get(1L);
    there.write(1L, () -> rows.put(1L, "new"));
    there.get(1L);
    loads.set(0);

    assertThat(here.get(1L)).isEqualTo("new");
    assertThat(loads).hasValue(0);
    assertThat(here.stats().storeHits()).isEqualTo(1);
  }

  @Test
  void anExpiredValueIsNotLeasedAwayByANodeThatHadAnOlderOne() throws Exception {
    Cache<Long, String> here = lenient().build(this::load);
    Cache<Long, String> there = lenient().build(this::load);
    here.getAll(List.of(1L, 2L));
    there.write(1L, () -> rows.put(1L, "new"));
    there.get(1L);
    skip(PAST_ANY_WINDOW);
    here.get(2L);
    skip(Duration.ofMinutes(2));
    here.get(2L);
    var gate = new Gate();
    Future<String> first =
        inBackground(
            () ->
                there.get(
                    1L,
                    id -> {
                      gate.pass(id);
                      throw databaseIsDown();
                    }));
    gate.awaitReached();
    int slept = sleeps.get();
    var second =
        inBackground(
            () ->
                here.getAll(
                    List.of(1L, 2L),
                    ids -> {
                      throw databaseIsDown();
                    }));
    eventually(() -> second.isDone() || sleeps.get() > slept + 1);
    gate.open();

    assertThat(first.get()).isEqualTo("new");
    assertThat(second.get()).containsEntry(1L, "new");
  }

  @Test
  void aCopyThatNobodyReadsOutlivesManyLapsOfTheLog() {
    Cache<Long, Long> cache = node().cache("id", Long.class, Long.class).build(id -> id);
    List<Long> ids = IntStream.range(0, 50).mapToObj(Long::valueOf).toList();
    cache.getAll(ids);
    cache.get(-1L);
    List<Key> others =
        IntStream.range(0, Log.CAPACITY / 16).mapToObj(i -> new Key("x:" + i)).toList();
    for (int step = 0; step < 48; step++) {
      store.append(others);
      skip(PAST_ANY_WINDOW);
      cache.get(-1L);
      eventually(() -> briefChores.get() == 0);
    }
    long hits = cache.stats().nearHits();

    cache.getAll(ids);
    assertThat(cache.stats().nearHits()).isEqualTo(hits + ids.size());
  }

  private CacheBuilder<Long, String> lenient() {
    return names(node()).ttl(Duration.ofMinutes(1)).staleIfError(Duration.ofHours(1));
  }

  private static RuntimeException databaseIsDown() {
    return new IllegalStateException("The database is down");
  }
}
