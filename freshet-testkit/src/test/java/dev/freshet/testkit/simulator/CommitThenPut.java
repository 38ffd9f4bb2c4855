package dev.freshet.testkit.simulator;

import dev.freshet.Integration;
import dev.freshet.internal.transaction.Witness;
import dev.freshet.testkit.simulator.History.Fact;
import java.util.List;

/** Commits a row, and only then hands it to the cache, as Spring's {@code Cache.put} does. */
record CommitThenPut(int row) implements Operation {
  @Override
  public void run(Member node) {
    History history = node.world.history;
    var hooks = new Integration(node.freshet);
    hooks.expectPuts();
    Change change = history.beginChange(node, List.of(row), false, List.of(Member.keyOf(row)));
    Connection.commitWithoutKeys(node, change);

    Witness witness = hooks.witness();
    boolean admitted = hooks.admitsPut(node.rows, row);
    witness.watch(() -> node.rows.write(row, () -> true));
    if (admitted) {
      var written = new Fact(change.versions.get(0), change.committed, false);
      Integration.reader(node.rows).byHand().offer(row, history.valueOf(List.of(written)), witness);
    }
    change.returned = true;
    history.endChange(change);
  }
}
