package dev.freshet.internal.through;

import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Reads;
import dev.freshet.internal.read.Warmer;
import dev.freshet.internal.transaction.Transactions;
import dev.freshet.internal.write.Targets;
import dev.freshet.monitor.Event;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;

/**
 * A write, and an ordinary fill while it waits for other nodes.
 *
 * <p>The written value itself is never stored. A writer cannot tell that it committed last, since a
 * rival's mark may have been evicted, nor what a trigger or a column's type made of its row. A
 * leased load settles both.
 */
public final class WriteThrough<K, V> {
  private final Node node;
  private final Transactions transactions;
  private final Reads reads;
  private final Warmer<K, V> warmer;
  private final String task;

  public WriteThrough(
      Node node, Transactions transactions, Reads reads, Warmer<K, V> warmer, String cache) {
    this.node = node;
    this.transactions = transactions;
    this.reads = reads;
    this.warmer = warmer;
    this.task = "warm cache '" + cache + "' after a write";
  }

  /** Runs the writer, and loads the keys once its change is committed. */
  public void write(Targets targets, List<K> keys, Runnable writer) {
    var warming = new Warming(keys, reads.canChangeThread());
    transactions.write(
        targets.then(warming),
        () -> {
          writer.run();
          warming.written = true;
          return true;
        });
  }

  private final class Warming implements Runnable {
    private final List<K> keys;
    private final boolean beganPlain;
    volatile boolean written;

    Warming(List<K> keys, boolean beganPlain) {
      this.keys = keys;
      this.beganPlain = beganPlain;
    }

    @Override
    public void run() {
      if (beganPlain && reads.canChangeThread()) {
        if (written) {
          load();
        }
        return;
      }
      // This thread is committing. It holds a pooled connection, and must not wait for another.
      try {
        node.environment().execute(this::load);
      } catch (RejectedExecutionException e) {
        // The next read loads the keys instead.
      }
    }

    private void load() {
      try {
        warmer.fillNow(keys);
      } catch (Exception | Error e) {
        // The write has committed, and an exception would invite the caller to repeat it.
        node.reporter().report(new Event.BackgroundFailure(task, e));
      }
    }
  }
}
