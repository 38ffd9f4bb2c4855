package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class WriteTest extends Rig {
  private final Freshet a = node();
  private final Cache<Long, String> onA = names(a).build(this::load);
  private final Cache<Long, String> onB = names(node()).build(this::load);

  @Test
  void aReadOnAnyNodeRightAfterAWriteIsFresh() {
    for (int i = 0; i < 100; i++) {
      String value = "v" + i;
      onA.write(1L, () -> rows.put(1L, value));
      assertThat(List.of(onB.get(1L), onA.get(1L), onB.get(1L))).containsOnly(value);
    }
    assertThat(loads).hasValue(100);
  }

  @Test
  void theEmbeddedStoreKeepsThePromiseWithoutWaiting() {
    try (Freshet alone = Freshet.embedded()) {
      Cache<Long, String> cache = names(alone).build(this::load);
      for (int i = 0; i < 100; i++) {
        String value = "v" + i;
        cache.write(1L, () -> rows.put(1L, value));
        assertThat(List.of(cache.get(1L), cache.get(1L))).containsOnly(value);
      }
      assertThat(cache.stats().nearHits()).isEqualTo(100);
    }
  }

  @Test
  void aWriterWaitsOnlyWhileAnotherNodeCanBeServing() {
    store.evictLog();
    Freshet alone = node(options -> options.syncWindow(Duration.ofMillis(50)));
    Cache<Long, String> cache = names(alone).build(this::load);
    skip(Duration.ofSeconds(1));
    sleeps.set(0);

    cache.get(1L);
    cache.write(1L, () -> rows.put(1L, "new"));
    assertThat(cache.get(1L)).isEqualTo("new");
    assertThat(sleeps).hasValue(0);

    assertThat(List.of(onB.get(1L), onB.get(1L), onB.get(1L))).containsOnly("new");
    cache.write(1L, () -> rows.put(1L, "newer"));
    assertThat(onB.get(1L)).isEqualTo("newer");
  }

  @Test
  void aSlowReadersOldRowIsNeitherStoredNorWaitedFor() throws Exception {
    var gate = new Gate();
    Future<String> slow = inBackground(() -> onB.get(1L, id -> gate.pass(load(id))));
    gate.awaitReached();

    onA.write(1L, () -> rows.put(1L, "new"));
    assertThat(onB.get(1L)).isEqualTo("new");
    gate.open();

    assertThat(slow.get()).isEqualTo("old");
    assertThat(List.of(onA.get(1L), onB.get(1L))).containsOnly("new");
  }

  @Test
  void nothingIsStoredWhileAWriteRuns() throws Exception {
    onA.write(
        1L,
        () -> {
          assertThat(inBackground(() -> onB.get(1L)).get()).isEqualTo("old");
          rows.put(1L, "new");
        });
    assertThat(onB.get(1L)).isEqualTo("new");
    assertThat(onB.stats().markedMisses()).isEqualTo(1);
  }

  @Test
  void aLostMarkIsRepaired() throws Exception {
    onA.write(
        1L,
        () -> {
          store.evict(new Key("name:1"));
          inBackground(() -> onB.get(1L)).get();
          rows.put(1L, "new");
        });
    assertThat(onB.get(1L)).isEqualTo("new");
  }

  @Test
  void anActionThatThrowsMayStillCommitLater() {
    var timeout = new SQLException("commit timed out");
    assertThatThrownBy(
            () ->
                onA.write(
                    1L,
                    () -> {
                      throw timeout;
                    }))
        .isSameAs(timeout);
    assertThat(onB.get(1L)).isEqualTo("old");
    rows.put(1L, "late");
    assertThat(onB.get(1L)).isEqualTo("late");

    skip(Duration.ofSeconds(11));
    eventually(() -> onB.get(1L) != null && onB.stats().nearHits() > 0);
  }

  @Test
  void manyKeysShareOneOpenAndOneClose() {
    onB.getAll(List.of(1L, 2L));
    steps.clear();
    onA.writeAll(List.of(1L, 2L, 1L), () -> rows.replaceAll((id, value) -> "new"));
    assertThat(List.copyOf(steps))
        .filteredOn(step -> !step.equals("sync"))
        .containsExactly("open", "close");
    assertThat(onB.getAll(List.of(1L, 2L)).values()).containsExactly("new", "new");
  }

  @Test
  void anInsertClearsACachedAbsence() {
    assertThat(onB.get(3L)).isNull();
    rows.put(3L, "three");
    assertThat(onB.get(3L)).isNull();
    onA.invalidate(3L);
    assertThat(onB.get(3L)).isEqualTo("three");
  }

  @Test
  void anInterruptedWriterStillWaitsAndKeepsItsInterrupt() {
    onB.get(1L);
    Thread.currentThread().interrupt();
    onA.write(1L, () -> rows.put(1L, "new"));
    assertThat(Thread.interrupted()).isTrue();
    assertThat(onB.get(1L)).isEqualTo("new");
  }

  @Test
  void maxStalenessBoundsOtherNodesButNotTheWriter() {
    Duration allowed = Duration.ofMinutes(1);
    Cache<Long, String> writer = names(node()).maxStaleness(allowed).build(this::load);
    Cache<Long, String> reader = names(node()).maxStaleness(allowed).build(this::load);
    writer.get(1L);
    reader.get(1L);

    writer.write(1L, () -> rows.put(1L, "new"));

    assertThat(writer.get(1L)).isEqualTo("new");
    assertThat(reader.get(1L)).isEqualTo("old");
    skip(allowed);
    assertThat(reader.get(1L)).isEqualTo("new");
  }

  @Test
  void aListenerThatThrowsFailsNoWrite() {
    Freshet node =
        node(
            options ->
                options.listener(
                    event -> {
                      throw new IllegalStateException();
                    }));
    storeIsDown = true;
    assertThat(names(node).build().write(1L, () -> rows.put(1L, "new"))).isEqualTo("old");
    assertThat(events(Event.WriteDegraded.class)).hasSize(1);
  }

  @Test
  void aLoaderThatBorrowsAnotherThreadsSnapshotStoresNothing() throws Exception {
    Session connection = a.database().openSession();
    connection.inTransaction(true);
    connection.beforeStatement();
    Map<Long, String> snapshot = Map.copyOf(rows);
    onB.write(1L, () -> rows.put(1L, "new"));
    Loader<Long, String, RuntimeException> borrowing =
        id -> {
          connection.beforeStatement();
          return snapshot.get(id);
        };

    assertThat(inBackground(() -> onA.get(1L, borrowing)).get()).isEqualTo("old");

    connection.close();
    assertThat(List.of(onA.get(1L), onB.get(1L))).containsOnly("new");
  }
}
