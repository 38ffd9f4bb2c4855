package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.internal.read.Reader;
import dev.freshet.internal.transaction.Standby;
import dev.freshet.internal.transaction.View;
import dev.freshet.internal.transaction.Witness;
import dev.freshet.spi.Session;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class IntegrationTest extends Rig {
  private final Freshet node = node();
  private final Integration hooks = new Integration(node);
  private final Cache<Long, String> here = names(node).build(this::load);
  private final Cache<Long, String> there = names(node()).build(this::load);

  @Test
  void vetoedValueIsReturnedButNotStored() {
    Loader<Long, String, RuntimeException> vetoing =
        id -> {
          node.doNotCache();
          return "private";
        };
    assertThat(here.get(1L, vetoing)).isEqualTo("private");
    assertThat(here.get(1L)).isEqualTo("old");
  }

  @Test
  void variantsShareInvalidationsButNotValues() {
    Cache<Object, Object> texts = hooks.variant("shared", String.class).build();
    Cache<Object, Object> numbers = hooks.variant("shared", Long.class).build();
    assertThat(texts.get(1, key -> "one")).isEqualTo("one");
    assertThat(numbers.get(1, key -> 1L)).isEqualTo(1L);

    texts.invalidate(1L);

    assertThat(texts.get(1, key -> "two")).isEqualTo("two");
    assertThat(numbers.get(1, key -> 2L)).isEqualTo(2L);
    assertThat(node.cacheStats().get("shared").loads()).isEqualTo(4);
  }

  @Test
  void keysOfAnyTypeKeepTheirOwnNearCopies() {
    Cache<Object, Object> cache = hooks.variant("any", Integer.class).build();
    List<Object> keys = List.of(1L, "1", "[1]", List.of(1L), new Object[] {1L}, "Array[1]");
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < keys.size(); i++) {
        int value = round == 0 ? i : -1;
        assertThat(cache.get(keys.get(i), key -> value)).isEqualTo(i);
      }
    }
  }

  @Test
  void loadFromAViewOlderThanAWriteIsNotStored() {
    View view = hooks.viewFromNow();
    there.write(1L, () -> rows.put(1L, "new"));

    assertThat(hooks.within(view, () -> here.get(1L, id -> "old"))).isEqualTo("old");

    assertThat(there.get(1L)).isEqualTo("new");
  }

  @Test
  void writtenValueIsStoredIfItsWriteWasTheOnlyOne() {
    Integration.reader(here).byHand().offer(1L, "mine", writeMine());

    assertThat(there.get(1L)).isEqualTo("mine");
    assertThat(loads).hasValue(0);
  }

  @Test
  void writtenValueIsDroppedAfterAnotherWriteOfItsKeyOrCache() {
    for (Runnable other : List.<Runnable>of(() -> there.invalidate(1L), there::invalidateAll)) {
      Witness witness = writeMine();
      other.run();
      Integration.reader(here).byHand().offer(1L, "mine", witness);
      assertThat(Integration.reader(there).byHand().peek(1L)).isSameAs(Reader.MISS);
    }
  }

  @Test
  void writtenValueIsDroppedOnceADeadWritersMarkCouldBeGone() {
    Witness witness = writeMine();
    skip(Duration.ofSeconds(6));
    Integration.reader(here).byHand().offer(1L, "mine", witness);
    assertThat(Integration.reader(there).byHand().peek(1L)).isSameAs(Reader.MISS);
  }

  @Test
  void standbyOpensWhatNoConnectionWatches() {
    Standby standby = hooks.standby();
    here.invalidate(1L);
    assertThat(there.get(1L)).isEqualTo("old");

    standby.beforeCommit();
    rows.put(1L, "new");
    skip(Duration.ofSeconds(1)); // The write has not returned, so the near copy lasts its window.
    assertThat(there.get(1L)).isEqualTo("new");
    assertThat(Integration.reader(there).byHand().peek(1L)).isSameAs(Reader.MISS);
    standby.finish(Session.Outcome.COMMITTED);
  }

  @Test
  void standbyLeavesToAConnectionWhatItCarries() {
    Session connection = node.database().openSession();
    connection.inTransaction(true);
    Standby standby = hooks.standby();
    here.invalidate(1L);

    standby.beforeCommit();
    standby.beforeCompletion();
    connection.beforeCommit(null).finish(Session.Outcome.COMMITTED);
    standby.finish(Session.Outcome.COMMITTED);

    assertThat(node.stats().writes()).isEqualTo(1);
  }

  private Witness writeMine() {
    Witness witness = hooks.witness();
    witness.watch(() -> here.write(1L, () -> rows.put(1L, "mine")));
    return witness;
  }
}
