package dev.freshet.internal.write;

import dev.freshet.internal.node.Node;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;

/** Delivers invalidations whose commit is already past. */
final class Courier {
  private final Node node;

  private final RecentWrites recent;

  Courier(Node node, RecentWrites recent) {
    this.node = node;
    this.recent = recent;
  }

  /** Close with Repair, then the wait. */
  void deliver(Collection<Key> owed) {
    if (owed.isEmpty()) {
      return;
    }
    List<Key> keys = List.copyOf(new LinkedHashSet<>(owed));
    recent.add(keys);
    Store.Closed closed =
        node.link().call(keys, store -> store.close(keys, node.environment().token()));
    awaitNoticed(node.writeWait().noticedEverywhereAt(keys, closed.log()));
  }

  /** The wait. With no other nodes, it is enough that this one reads the log. */
  void awaitNoticed(long noticedAt) {
    if (node.store().isShared()) {
      node.clock().sleepThroughInterrupts(noticedAt);
    } else {
      node.log().syncNow();
    }
  }
}
