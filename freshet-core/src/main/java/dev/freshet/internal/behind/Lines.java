package dev.freshet.internal.behind;

import dev.freshet.behind.QueueOptions;
import dev.freshet.error.FreshetException;
import dev.freshet.internal.key.KeyFormat;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Reads;
import dev.freshet.internal.transaction.Transactions;
import dev.freshet.internal.write.Invalidator;
import dev.freshet.spi.Queues;
import dev.freshet.spi.StoreException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's queues by name, each with one flusher. */
public final class Lines {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");

  final Node node;
  final Invalidator invalidator;
  final Transactions transactions;
  final Reads reads;
  final String namespace;
  private final @Nullable Queues queues;
  private final Map<String, Flusher> flushers = new ConcurrentSkipListMap<>();

  public Lines(
      Node node,
      Invalidator invalidator,
      Transactions transactions,
      Reads reads,
      String namespace,
      @Nullable Queues queues) {
    this.node = node;
    this.invalidator = invalidator;
    this.transactions = transactions;
    this.reads = reads;
    this.namespace = namespace;
    this.queues = queues;
  }

  /** Returns the name's flusher, starting it unless the name was defined before. */
  Flusher open(String name, QueueOptions.Values options, Function<Line, Sink> sink) {
    if (queues == null) {
      throw new IllegalStateException(
          "'" + name + "' needs a queue, which this store lacks. Use Redis or the embedded store.");
    }
    var confirmation = new Queues.Confirmation(options.replicas(), options.fsync());
    var line = new Line(this, name, queues.queue(KeyFormat.escape(name), confirmation), options);
    try {
      line.requireSafe();
    } catch (StoreException e) {
      // The application starts all the same, and the first write checks.
    }
    var fresh = new Flusher(line, sink.apply(line));
    Flusher earlier = flushers.putIfAbsent(name, fresh);
    if (earlier == null) {
      fresh.start();
      return fresh;
    }
    if (!earlier.line.options.equals(options)) {
      throw new IllegalStateException(
          "'" + name + "' is defined twice, with different queue options. Build it once.");
    }
    return earlier;
  }

  /** Gives every queue its flush timeout to drain, side by side. What is left stays queued. */
  public void drain() {
    long start = node.clock().now();
    List<Flusher> all = List.copyOf(flushers.values());
    all.forEach(Flusher::hurry);
    for (Flusher flusher : all) {
      try {
        flusher.flush(start);
      } catch (FreshetException e) {
        logger.warn(
            "Freshet closed without draining a queue. The next node to define it will. {}",
            e.getMessage());
      }
    }
  }
}
