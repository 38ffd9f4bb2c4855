package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TagTest extends Rig {
  private final Freshet a = node();
  private final Freshet b = node();

  private static Cache<Long, String> cache(Freshet node, String name) {
    return node.cache(name, Long.class, String.class).build();
  }

  @Test
  void oneTagReachesValuesOfAllCachesHoweverTheyGotIt() {
    List<Cache<Long, String>> caches =
        List.of(
            b.cache("byKey", Long.class, String.class)
                .keyTags(id -> List.of("row:" + id))
                .build(this::load),
            b.cache("byValue", Long.class, String.class)
                .tags((id, name) -> List.of("row:" + id))
                .build(this::load),
            b.cache("byCall", Long.class, String.class)
                .build(
                    id -> {
                      b.tag("row:" + id);
                      return load(id);
                    }));
    caches.forEach(cache -> cache.getAll(List.of(1L, 2L)));
    rows.replaceAll((id, name) -> "new");

    a.invalidateTag("row:1");

    for (int i = 0; i < 2; i++) {
      caches.forEach(
          cache ->
              assertThat(cache.getAll(List.of(1L, 2L)).values()).containsExactly("new", "two"));
    }
    assertThat(loads).hasValue(9);
  }

  @Test
  void invalidateAllIsOneStepAndSparesOtherCaches() {
    Cache<Long, String> names = names(b).build(this::load);
    Cache<Long, String> other = cache(b, "other");
    names.getAll(List.of(1L, 2L));
    other.get(1L, this::load);
    rows.replaceAll((id, name) -> "new");
    steps.clear();

    names(a).build().invalidateAll();

    assertThat(List.copyOf(steps))
        .filteredOn(step -> !step.equals("sync"))
        .containsExactly("close");
    assertThat(names.getAll(List.of(1L, 2L)).values()).containsOnly("new");
    assertThat(other.get(1L, this::load)).isEqualTo("old");
  }

  @Test
  void aTagWrittenDuringALoadDropsItEvenIfLearnedAfterwards() throws Exception {
    Cache<Long, String> cache = names(b).tags((id, name) -> List.of("tag")).build(this::load);
    var gate = new Gate();
    Future<String> slow = inBackground(() -> cache.get(1L, id -> gate.pass(load(id))));
    gate.awaitReached();
    a.writeTags(List.of("tag"), () -> rows.put(1L, "new"));
    gate.open();
    slow.get();
    assertThat(names(a).build(this::load).get(1L)).isEqualTo("new");
    assertThat(cache.get(1L)).isEqualTo("new");
  }

  @Test
  void anEvictedTagDoesNotBringOldValuesBack() {
    names(a).keyTags(id -> List.of("tag")).build(this::load).get(1L);
    a.writeTags(List.of("tag"), () -> rows.put(1L, "new"));
    store.evict(new Key("#tag"));
    assertThat(names(b).build(this::load).get(1L)).isEqualTo("new");
  }

  @Test
  void aTaggedHitFromTheStoreIsOneFetch() {
    Cache<Long, String> cache =
        names(b)
            .nearSize(0)
            .maxStaleness(Duration.ofMinutes(1))
            .tags((id, name) -> List.of("x", "y", "z"))
            .build(this::load);
    cache.get(1L);
    steps.clear();
    cache.get(1L);
    assertThat(steps).containsExactly("fetch");
  }

  @Test
  void aValueDependsOnWhatItsLoaderReadToAnyDepth() {
    Cache<Long, String> inner = names(b).keyTags(id -> List.of("tag")).build(this::load);
    Cache<Long, String> middle =
        b.cache("middle", Long.class, String.class).build(id -> "(" + inner.get(id) + ")");
    Cache<Long, String> outer =
        b.cache("outer", Long.class, String.class)
            .build(id -> "[" + middle.getAsync(id).join() + "]");
    List<Runnable> writes =
        List.of(
            () -> names(a).build().invalidate(1L),
            () -> a.invalidateTag("tag"),
            () -> names(a).build().invalidateAll());
    inner.get(1L);
    for (int i = 0; i < writes.size(); i++) {
      outer.get(1L);
      assertThat(cache(a, "outer").get(1L, id -> "not cached")).startsWith("[(");
      rows.put(1L, "v" + i);

      writes.get(i).run();

      assertThat(outer.get(1L)).isEqualTo("[(v" + i + ")]");
    }
  }

  @Test
  void aValueExpiresWithWhatItWasMadeFrom() {
    Cache<Long, String> inner = names(a).ttl(Duration.ofSeconds(10)).build(this::load);
    Cache<Long, String> outer = a.cache("outer", Long.class, String.class).build(inner::get);
    outer.get(1L);
    rows.put(1L, "new");
    skip(Duration.ofSeconds(10));
    assertThat(outer.get(1L)).isEqualTo("new");
  }

  @Test
  void aValueMadeFromAnUncachedReadIsNotCached() {
    Cache<Long, String> inner = names(a).build(this::load);
    Cache<Long, String> outer =
        a.cache("outer", Long.class, String.class).build(inner::getUncached);
    outer.get(1L);
    rows.put(1L, "new");
    assertThat(outer.get(1L)).isEqualTo("new");
  }

  @Test
  void aValueWithTooManyTagsIsReturnedButNotCached() {
    Cache<Long, String> cache =
        names(a)
            .tags((id, name) -> IntStream.range(0, 300).mapToObj(i -> "t" + i).toList())
            .build(this::load);
    assertThat(List.of(cache.get(1L), cache.get(1L))).containsOnly("old");
    assertThat(loads).hasValue(2);
    assertThat(events(Event.NotCached.class).get(0).reason()).contains("256");
  }

  @Test
  void aValueIsNotKeptIfItsInputCameFromALoadThatAWriteHadAlreadyReached() throws Exception {
    var slowRows = Map.of(1L, new Gate(), 2L, new Gate());
    Cache<Long, String> inner =
        names(a).staleIfError(Duration.ofDays(1)).build(id -> slowRows.get(id).pass(load(id)));
    Cache<Long, String> outer = cache(a, "outer");
    inner.get(2L, this::load);
    skip(Duration.ofHours(1));
    // This read finds key 2 merely expired, and gets round to loading it after the write's Open.
    Future<?> batch = inBackground(() -> inner.getAll(List.of(1L, 2L)));
    slowRows.get(1L).awaitReached();
    var commit = new Gate();
    Cache<Long, String> onB = names(b).build();
    Future<?> write = inBackground(() -> onB.write(2L, () -> rows.put(2L, commit.pass("new"))));
    commit.awaitReached();
    a.node.log().syncNow();

    // The outer load waits out two flights, and so comes to join the batch's.
    var first = new Gate();
    var second = new Gate();
    Future<?> marked = inBackground(() -> inner.get(2L, id -> first.pass(load(id))));
    Loader<Long, String, InterruptedException> unshared =
        id -> {
          a.doNotCache();
          return second.pass("three");
        };
    Future<?> vetoed = inBackground(() -> inner.get(3L, unshared));
    first.awaitReached();
    second.awaitReached();
    BulkLoader<Long, String, RuntimeException> rest =
        ids -> {
          slowRows.get(2L).open();
          return Map.copyOf(rows);
        };
    Future<?> joining =
        untilBlocked(() -> outer.get(2L, id -> inner.getAll(List.of(2L, 3L), rest).get(id)));
    first.open();
    marked.get();
    slowRows.get(1L).open();
    slowRows.get(2L).awaitReached();
    second.open();
    vetoed.get();
    joining.get();
    batch.get();
    commit.open();
    write.get();

    assertThat(outer.get(2L, inner::get)).isEqualTo("new");
  }
}
