package dev.freshet.internal.write;

import static dev.freshet.internal.node.Keepalive.MARK_LIFE;

import dev.freshet.error.WriteRefusedException;
import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Node;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Outbox;
import dev.freshet.spi.Session;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One write: Open, the caller's commit, Close, the wait.
 *
 * <p>Open replaces each entry with a mark, so nothing is stored while the commit is in doubt, even
 * if the writer dies. Close takes the mark away; if it was lost meanwhile, a reader may have stored
 * the old row, so Close repairs the entry and the wait starts over. An invalidation with no commit
 * to guard is a Close alone.
 *
 * <p>When the store cannot be told, the write is degraded: its keys are owed, and go into the
 * outbox if there is one.
 */
public final class Write implements Session.Commit {
  private static final long LONGEST_ACTION = Duration.ofHours(1).toNanos();

  private final Invalidator owner;
  private final Node node;
  private final Targets targets;
  private final List<Key> keys;
  private final @Nullable OutboxPort outbox;

  private long id;
  private boolean opened;
  private boolean closedCleanly;
  private long noticedAt = Clock.LONG_AGO;

  /** The batch of outbox rows that stand for these keys, if any. */
  private long batch = Store.NO_TOKEN;

  Write(Invalidator owner, Targets targets, @Nullable OutboxPort outbox) {
    this.owner = owner;
    this.node = owner.node;
    this.targets = targets;
    this.keys = targets.keys();
    this.outbox = outbox;
    this.id = node.environment().token();
  }

  /**
   * Marks the keys, and returns whether that worked.
   *
   * @throws WriteRefusedException if it did not, and the node refuses degraded writes
   */
  public boolean open() {
    return open(owner.refusesDegraded);
  }

  /** Like {@link #open()}, around a commit that changes nothing and so is not worth refusing. */
  public void openIfPossible() {
    open(false);
  }

  private boolean open(boolean refuses) {
    try {
      Log.Tail log = node.link().call(keys, this::openWithNewId);
      noticedAt = node.writeWait().noticedEverywhereAt(keys, log);
      node.keepalive().hold(id, keys, MARK_LIFE, LONGEST_ACTION);
      opened = true;
    } catch (StoreException e) {
      // Its mark may be there without its record. Closing under another id forces a repair.
      id = node.environment().token();
      if (refuses) {
        throw new WriteRefusedException(
            "The write was refused before its commit, as refuseDegradedWrites() asks. Try again"
                + " when the store is back. "
                + e.getMessage());
      }
    }
    return opened;
  }

  /** An earlier try that ran late could put a lost mark back, and hide the need for a repair. */
  private Log.Tail openWithNewId(Store store) {
    id = node.environment().token();
    return store.open(keys, id, MARK_LIFE);
  }

  /**
   * Adds the outbox rows that must commit with the caller's transaction.
   *
   * @throws WriteRefusedException if it cannot, since the failure may have doomed the transaction
   */
  public void addRowsToTransaction() {
    if (outbox == null) {
      return;
    }
    try {
      if (!opened || outbox.everyWrite) {
        addRows(outbox.via);
      }
      for (Map.Entry<Duration, List<Key>> later : targets.by(WriteRule::againAfter).entrySet()) {
        outbox.via.add(node.environment().token(), later.getValue(), later.getKey());
      }
    } catch (SQLException | RuntimeException e) {
      finish(Session.Outcome.ROLLED_BACK);
      throw refusedWithoutRows(e);
    }
  }

  public static WriteRefusedException refusedWithoutRows(Exception cause) {
    return new WriteRefusedException(
        "The write was refused before its commit, because its outbox rows could not be added: "
            + cause.getMessage());
  }

  @Override
  public void finish(Session.Outcome outcome) {
    node.keepalive().drop(id);
    if (outcome == Session.Outcome.ROLLED_BACK) {
      if (opened) {
        node.link().tryTo(keys, store -> store.close(keys, id));
      }
      return;
    }
    owner.writes.increment();
    owner.recent.add(keys);
    // Beside any outbox rows, whose delay began before the commit.
    targets.by(WriteRule::againAfter).forEach(owner.reminders::add);
    try {
      if (outcome == Session.Outcome.COMMITTED) {
        close();
        targets.runSequels();
      } else {
        leaveMarked();
      }
      awaitNoticed();
    } catch (StoreException e) {
      degrade(e, outcome);
    }
  }

  /** Finishes a write whose commit, and its Close with Repair, were one step of the store. */
  public void finishClosed(Log.Tail log) {
    owner.writes.increment();
    owner.recent.add(keys);
    noticedAt = node.writeWait().noticedEverywhereAt(keys, log);
    awaitNoticed();
  }

  /** Ends a write that was never opened, and that other writes have been counted for. */
  public void deliverOrOwe() {
    owner.recovery.deliverOrOwe(keys);
  }

  private void close() {
    Store.Closed closed =
        node.link()
            .call(
                keys,
                store -> {
                  // Equal holds share an id, or a hot key's mark would grow with every write.
                  targets
                      .by(WriteRule::holdFills)
                      .forEach((hold, held) -> store.mark(held, hold.toNanos(), hold));
                  return store.close(keys, id);
                });
    closedCleanly = opened && !closed.repaired();
    if (closed.repaired()) {
      noticedAt = node.writeWait().noticedEverywhereAt(keys, closed.log());
    }
    removeRows();
  }

  /** The commit may yet land, so the keys stay marked, and are repaired once the mark has gone. */
  private void leaveMarked() {
    owner.reminders.add(MARK_LIFE, keys);
    noticedAt =
        node.writeWait().noticedEverywhereAt(keys, node.link().call(keys, this::openWithNewId));
  }

  private void awaitNoticed() {
    long start = node.clock().now();
    long until = targets.anyWaits() && node.store().isShared() ? noticedAt : start;
    // Whatever this write waits for, a cache that allows staleness may depend on its keys.
    node.log().touchLocally(keys, until);
    owner.courier.awaitNoticed(until);
    owner.waitNanos.add(node.clock().now() - start);
  }

  private void degrade(StoreException cause, Session.Outcome outcome) {
    owner.recovery.owe(keys, cause);
    owner.degraded.increment();
    node.reporter().report(new Event.WriteDegraded(keys.size()));
    if (outbox != null && outcome == Session.Outcome.COMMITTED) {
      handOver(outbox);
    }
    node.clock().sleepThroughInterrupts(noticedAt);
    if (targets.anyWaits()) {
      // A refused connection fails in less than a window, while others still serve near copies.
      node.clock().sleepThroughInterrupts(node.writeWait().outageNoticedEverywhereAt());
    }
  }

  /** Leaves the keys to the nodes that still reach the store. */
  private void handOver(OutboxPort port) {
    try {
      if (batch == Store.NO_TOKEN) {
        addRows(port.via);
      }
      port.relay.awaitDelivery(batch, port.via);
    } catch (SQLException | RuntimeException e) {
      node.reporter().report(new Event.BackgroundFailure("add rows to the outbox", e));
    }
  }

  private void addRows(Outbox via) throws SQLException {
    batch = node.environment().token();
    via.add(batch, keys, Duration.ZERO);
  }

  private void removeRows() {
    if (outbox == null || batch == Store.NO_TOKEN) {
      return;
    }
    try {
      outbox.via.remove(keys.stream().map(key -> new Outbox.Row(batch, key)).toList());
    } catch (SQLException | RuntimeException e) {
      // The next poll delivers them once more, which is harmless.
      node.reporter().report(new Event.BackgroundFailure("remove rows from the outbox", e));
    }
  }

  public boolean covers(Key key) {
    return keys.contains(key);
  }

  /** Whether Open and Close went as planned, and so put two records of each key in the log. */
  public boolean closedCleanly() {
    return closedCleanly;
  }
}
