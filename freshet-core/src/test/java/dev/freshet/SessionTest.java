package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.internal.transaction.Standby;
import dev.freshet.spi.Session;
import dev.freshet.spi.Session.Outcome;
import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Invalidations made inside one transaction that are about a change outside it. */
class SessionTest extends Rig {
  private final Freshet node = node(FreshetBuilder::refuseDegradedWrites);
  private final Cache<Long, String> here = names(node).build(this::load);
  private final Cache<Long, String> there = names(node()).build(this::load);
  private final Session session = node.database().openSession();

  @BeforeEach
  void cacheTheOldRow() {
    there.get(1L);
  }

  @Test
  void aRollbackOfNothingKeepsThoseAboutAnEarlierCommit() {
    session.beforeWrite();
    rows.put(1L, "new");
    session.beforeCommit(null).finish(Outcome.COMMITTED);
    session.inTransaction(true);
    here.invalidate(1L);

    session.rolledBack();

    assertThat(there.get(1L)).isEqualTo("new");
  }

  @Test
  void aCommitOfNothingOwesThemRatherThanBeRefused() {
    rows.put(1L, "new");
    session.inTransaction(true);
    here.invalidate(1L);
    storeIsDown = true;

    session.beforeCommit(null).finish(Outcome.COMMITTED);

    storeIsDown = false;
    eventually(() -> "new".equals(there.get(1L)));
  }

  @Test
  void anUnwatchedActionThatThrowsLeavesItsKeysMarked() {
    session.inTransaction(true);
    assertThatThrownBy(
            () ->
                here.write(
                    1L,
                    () -> {
                      throw new SQLException("commit timed out");
                    }))
        .isInstanceOf(SQLException.class);
    assertThat(there.get(1L)).isEqualTo("old");
    rows.put(1L, "late");
    assertThat(there.get(1L)).isEqualTo("late");
  }

  @Test
  void anInnerCommitLeavesThemWithAnOuterStandby() {
    Standby outer = node.transactions.standby();
    session.inTransaction(true);
    Standby inner = node.transactions.standby();
    here.invalidate(1L);
    session.beforeCommit(null).finish(Outcome.COMMITTED);
    session.close();
    inner.finish(Outcome.COMMITTED);
    assertThat(there.get(1L)).isEqualTo("old");

    outer.beforeCommit();
    rows.put(1L, "new");
    outer.finish(Outcome.COMMITTED);

    assertThat(there.get(1L)).isEqualTo("new");
  }
}
