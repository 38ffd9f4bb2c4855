package dev.freshet.internal.write;

import dev.freshet.internal.node.Link;
import dev.freshet.internal.node.Node;
import dev.freshet.monitor.NodeStats;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a node's writes, and owns what they share. */
public final class Invalidator implements Link.Observer {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");

  final Node node;
  final boolean refusesDegraded;
  final Courier courier;
  final Recovery recovery;
  final Reminders reminders;
  final RecentWrites recent;
  final LongAdder writes = new LongAdder();
  final LongAdder degraded = new LongAdder();
  final LongAdder waitNanos = new LongAdder();

  private final List<OutboxRelay> relays = new CopyOnWriteArrayList<>();

  /** Takes the rows of writes that have no connection of their own. */
  private final AtomicReference<@Nullable OutboxPort> firstOutbox = new AtomicReference<>();

  public Invalidator(Node node, boolean refusesDegraded) {
    this.node = node;
    this.refusesDegraded = refusesDegraded;
    this.recent = new RecentWrites(node.clock());
    this.courier = new Courier(node, recent);
    this.recovery = new Recovery(node, courier, relays);
    this.reminders = new Reminders(node, recovery);
  }

  /** A write around a commit that this node cannot see into. */
  public Write write(Targets targets) {
    return new Write(this, targets, firstOutbox.get());
  }

  /** A write around the commit of a watched connection. */
  public Write write(Targets targets, @Nullable OutboxPort outbox) {
    return new Write(this, targets, outbox);
  }

  /** Delivers the keys of a past commit now, or throws. Nothing becomes owed. */
  public void deliver(Collection<Key> keys) {

    courier.deliver(keys);
  }

  /** Whether even a healthy write to these keys should leave rows in its transaction. */
  public boolean wantsRows(Targets targets) {
    OutboxPort outbox = firstOutbox.get();
    return outbox != null && (outbox.everyWrite || !targets.by(WriteRule::againAfter).isEmpty());
  }

  public OutboxPort useOutbox(Outbox outbox, boolean everyWrite) {
    var relay = new OutboxRelay(node, courier, outbox);
    var port = new OutboxPort(relay, outbox, everyWrite);
    relays.add(relay);
    relay.poll();
    if (firstOutbox.compareAndSet(null, port)) {
      new Watchdog(node, relays).beat();
    }
    return port;
  }

  @Override
  public void lost() {
    recovery.start();
  }

  @Override
  public void newEpoch() {
    List<Key> keys = recent.take();
    if (!keys.isEmpty()) {
      reminders.add(Duration.ZERO, keys);
    }
  }

  public NodeStats stats() {
    return new NodeStats(
        node.link().isTrusted(node.clock().now()),
        node.link().outages(),
        node.log().syncs(),
        writes.sum(),
        degraded.sum(),
        Duration.ofNanos(waitNanos.sum()),
        recovery.owedKeys(),
        relays.stream().mapToLong(OutboxRelay::delivered).sum(),
        Duration.ofNanos(relays.stream().mapToLong(OutboxRelay::lag).max().orElse(0)));
  }

  /** Delivers what it can before the node closes. */
  public void flush() {
    reminders.flush();
    int undelivered = recovery.flush();
    if (undelivered > 0 && relays.isEmpty()) {
      logger.error(
          "Freshet closed with {} invalidations that the store has not received. Those entries may"
              + " be stale until they expire. An outbox, which a wrapped DataSource has by default,"
              + " prevents this.",
          undelivered);
    }
  }
}
