package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.Session;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class WriteThroughTest extends Rig {
  private interface Put {
    void put(Long id, String name) throws Exception;
  }

  private final Freshet a = node();
  private final Cache<Long, String> onA = names(a).writeThrough(by(rows::put)).build(this::load);
  private final Cache<Long, String> onB = names(node()).build(this::load);

  private Writer<Long, String> by(Put put) {
    return new Writer<>() {
      @Override
      public void put(Long id, String name) throws Exception {
        put.put(id, name);
      }

      @Override
      public void remove(Long id) {
        rows.remove(id);
      }
    };
  }

  @Test
  void theNextReadOnAnyNodeIsAHit() {
    assertThat(onB.getAll(List.of(1L, 2L))).containsValues("old", "two");

    onA.putAll(Map.of(1L, "new", 3L, "three"));
    onA.remove(2L);
    loads.set(0);

    Map<Long, String> expected = Map.of(1L, "new", 3L, "three");
    assertThat(rows).isEqualTo(expected);
    assertThat(onB.getAll(List.of(1L, 2L, 3L))).isEqualTo(expected);
    assertThat(onA.getAll(List.of(1L, 2L, 3L))).isEqualTo(expected);
    assertThat(loads).hasValue(0);
  }

  @Test
  void theCacheHoldsWhatTheDatabaseMadeOfTheValue() {
    var trimming = by((id, name) -> rows.put(id, name.strip()));
    names(node()).writeThrough(trimming).build(this::load).put(1L, " new ");

    assertThat(onB.get(1L)).isEqualTo("new");
    assertThat(onB.stats().storeHits()).isEqualTo(1);
  }

  @Test
  void aValueThatTheWriterRejectsNeverShows() {
    var rejection = new SQLException("too long");
    var rejecting =
        by(
            (id, name) -> {
              throw rejection;
            });
    Cache<Long, String> cache = names(node()).writeThrough(rejecting).build(this::load);

    assertThatThrownBy(() -> cache.put(1L, "new")).isSameAs(rejection);
    assertThat(List.of(cache.get(1L), onB.get(1L))).containsOnly("old");
  }

  @Test
  void theWriterThatCommittedFirstCannotCacheItsValueByFinishingLast() throws Exception {
    var gate = new Gate();
    var slow = by((id, name) -> gate.pass(rows.put(id, name)));
    Cache<Long, String> onC = names(node()).writeThrough(slow).build(this::load);
    Future<?> first = CompletableFuture.runAsync(() -> onC.put(1L, "first"));
    gate.awaitReached();
    store.evict(new Key("name:1"));

    onA.put(1L, "second");
    gate.open();
    first.get();

    assertThat(List.of(onA.get(1L), onB.get(1L), onC.get(1L))).containsOnly("second");
  }

  @Test
  void aFailureAfterTheCommitIsNotTheCallers() {
    Loader<Long, String, SQLException> broken =
        id -> {
          throw new SQLException("no connection");
        };
    names(node()).writeThrough(by(rows::put)).build(broken).put(1L, "new");
    assertThat(events(Event.BackgroundFailure.class)).hasSize(1);
    assertThat(onB.get(1L)).isEqualTo("new");

    var cutOff =
        by(
            (id, name) -> {
              rows.put(id, name);
              storeIsDown = true;
            });
    names(node()).writeThrough(cutOff).build(this::load).put(1L, "newer");
    assertThat(onB.get(1L)).isEqualTo("newer");
  }

  @Test
  void inATransactionAnotherThreadWarmsTheKeyAfterTheCommit() throws Exception {
    Freshet node = node();
    Session session = node.database().openSession();
    var loadedOn = new CompletableFuture<Thread>();
    Cache<Long, String> cache =
        names(node)
            .writeThrough(by((id, name) -> session.beforeWrite()))
            .build(id -> loadedOn.complete(Thread.currentThread()) ? load(id) : "twice");

    session.inTransaction(true);
    cache.put(1L, "rolled back");
    session.rolledBack();
    cache.put(1L, "new");
    assertThat(onB.get(1L)).isEqualTo("old");
    assertThat(loadedOn).isNotDone();

    Session.Commit commit = session.beforeCommit(null);
    rows.put(1L, "new");
    commit.finish(Session.Outcome.COMMITTED);
    session.close();

    assertThat(loadedOn.get()).isNotSameAs(Thread.currentThread());
    assertThat(onB.get(1L)).isEqualTo("new");
    assertThat(onB.stats().loads()).isEqualTo(1);
  }

  @Test
  void misuseIsExplained() {
    assertThatThrownBy(() -> onB.put(1L, "new")).hasMessageContaining("has no writer");
    assertThatThrownBy(() -> onA.put(1L, null)).hasMessageContaining("remove(key)");
    assertThatThrownBy(() -> onA.remove(null)).hasMessageContaining("null key");
    CacheBuilder<Long, String> builder = names(a).writeThrough(by(rows::put));
    assertThatThrownBy(builder::build).hasMessageContaining("has no loader");
    assertThatThrownBy(() -> builder.writeThrough(by(rows::put)))
        .hasMessageContaining("already has a writer");
    assertThat(rows).containsEntry(1L, "old");
  }
}
