package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.error.OverloadedException;
import dev.freshet.error.WriteRefusedException;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.Session;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class OutageTest extends Rig {
  private void recover(Freshet node) {
    storeIsDown = false;
    eventually(() -> node.stats().storeInUse());
  }

  @Test
  void readsAndWritesGoOnAndNothingOwedIsLost() {
    Freshet node = node();
    Cache<Long, String> cache = names(node).build(this::load);
    cache.get(1L);
    storeIsDown = true;

    cache.write(1L, () -> rows.put(1L, "new"));

    assertThat(cache.get(1L)).isEqualTo("new");
    assertThat(node.stats().degradedWrites()).isEqualTo(1);
    assertThat(node.stats().owedKeys()).isEqualTo(1);
    recover(node);
    assertThat(names(node()).build(this::load).get(1L)).isEqualTo("new");
    assertThat(cache.get(1L)).isEqualTo("new");
    assertThat(node.stats().owedKeys()).isZero();
    assertThat(events(Event.StoreLost.class)).hasSize(1);
    eventually(() -> events(Event.StoreRegained.class).size() == 1);
  }

  @Test
  void aDeliveryThatFailsIsLeftToItsCaller() {
    Freshet courier = node();
    Cache<Long, String> cache = names(node()).build(this::load);
    List<Key> keys = List.of(new Key("name:1"));
    cache.get(1L);
    rows.put(1L, "new");
    storeIsDown = true;

    assertThatThrownBy(() -> courier.deliver(keys)).isInstanceOf(StoreException.class);
    assertThat(courier.stats().owedKeys()).isZero();

    recover(courier);
    courier.deliver(keys);
    assertThat(cache.get(1L)).isEqualTo("new");
  }

  @Test
  void aNodeStartsWhileTheStoreIsDown() {
    storeIsDown = true;
    Freshet node = node();
    Cache<Long, String> cache = names(node).build(this::load);
    assertThat(cache.get(1L)).isEqualTo("old");
    recover(node);
    cache.get(1L);
    cache.get(1L);
    assertThat(loads).hasValue(2);
  }

  @Test
  void owingTooManyKeysInvalidatesTheirCachesAndAllTags() {
    Freshet node = node();
    Cache<Long, String> plain = names(node).build(this::load);
    Cache<Long, String> tagged =
        node.cache("tagged", Long.class, String.class)
            .keyTags(id -> List.of("tag"))
            .build(this::load);
    plain.get(1L);
    tagged.get(1L);
    storeIsDown = true;
    rows.put(1L, "new");

    plain.invalidateAll(LongStream.range(10, 110_010).boxed().toList());
    eventually(() -> node.stats().owedKeys() <= 100_001);
    plain.invalidate(1L);
    node.invalidateTag("tag");

    recover(node);
    Freshet other = node();
    assertThat(names(other).build(this::load).get(1L)).isEqualTo("new");
    assertThat(other.cache("tagged", Long.class, String.class).build(this::load).get(1L))
        .isEqualTo("new");
  }

  @Test
  void closingDeliversWhatIsOwed() {
    Freshet node = node();
    Cache<Long, String> cache = names(node).build(this::load);
    cache.get(1L);
    storeIsDown = true;
    cache.write(1L, () -> rows.put(1L, "new"));
    storeIsDown = false;
    node.close();
    assertThat(names(node()).build(this::load).get(1L)).isEqualTo("new");
  }

  @Test
  void aNodeMayRefuseWritesBeforeTheirCommit() {
    Cache<Long, String> cache = names(node(FreshetBuilder::refuseDegradedWrites)).build();
    storeIsDown = true;
    assertThatThrownBy(() -> cache.write(1L, () -> rows.put(1L, "new")))
        .isInstanceOf(WriteRefusedException.class);
    assertThat(rows).containsEntry(1L, "old");
  }

  @Test
  void readsOfOneKeyShareLoads() throws Exception {
    storeIsDown = true;
    List<Gate> gates = List.of(new Gate(), new Gate());
    Cache<Long, String> cache =
        names(node()).build(id -> gates.get(Math.min(1, loads.getAndIncrement())).pass("x"));
    List<Future<String>> reads =
        IntStream.range(0, 20).mapToObj(i -> untilBlocked(() -> cache.get(1L))).toList();
    assertThat(loads).hasValue(1);
    gates.get(0).open();
    gates.get(1).awaitReached();
    assertThat(loads).hasValue(2);
    gates.get(1).open();
    for (Future<String> read : reads) {
      assertThat(read.get()).isEqualTo("x");
    }
  }

  @Test
  void loadsAreBoundedWithABoundedQueue() throws Exception {
    storeIsDown = true;
    var gate = new Gate();
    Cache<Long, String> cache =
        names(node(options -> options.outageLoads(1, 1))).build(id -> gate.pass(load(id)));
    Future<String> running = untilBlocked(() -> cache.get(1L));
    Future<String> queued = untilBlocked(() -> cache.get(2L));

    assertThatThrownBy(() -> cache.get(3L))
        .isInstanceOf(OverloadedException.class)
        .hasMessageContaining("outageLoads");
    assertThat(loads).hasValue(1);
    gate.open();

    assertThat(List.of(running.get(), queued.get())).containsExactly("old", "two");
    assertThat(cache.get(3L)).isNull();
  }

  @Test
  void aWriteJustAsTheStoreDiesOutlastsOtherNodesLastSync() {
    Freshet a = node(options -> options.syncWindow(Duration.ofMillis(50)));
    Freshet b = node();
    Cache<Long, String> onA = names(a).build(this::load);
    Cache<Long, String> onB = names(b).build(this::load);
    for (String value : List.of("new", "newer", "newest")) {
      recover(a);
      recover(b);
      onB.get(1L);
      onB.get(1L);
      storeIsDown = true;

      onA.write(1L, () -> rows.put(1L, value));

      assertThat(onB.get(1L)).isEqualTo(value);
    }
  }

  @Test
  void anActionThatBeganInAnOutageIsCoveredPastItsWatchedCommits() {
    Freshet node = node();
    Cache<Long, String> cache = names(node).build(this::load);
    Cache<Long, String> other = names(node()).build(this::load);
    storeIsDown = true;

    cache.write(
        1L,
        () -> {
          recover(node);
          Session audit = node.database().openSession();
          audit.beforeWrite();
          audit.beforeCommit(null).finish(Session.Outcome.COMMITTED);
          eventually(() -> other.get(1L) != null && other.stats().nearHits() > 0);
          rows.put(1L, "new");
        });

    assertThat(other.get(1L)).isEqualTo("new");
  }
}
