package dev.freshet.internal.audit;

import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Probe;
import dev.freshet.internal.read.Probe.Mismatch;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The audit of one cache on one node: one check after another, at a limited rate.
 *
 * <p>One mismatch proves nothing, since its writer may be between the commit and {@code
 * invalidate}, or the change may still be on its way through the outbox or the change log. It makes
 * the entry a suspect, which is reported only if, a while later, it is still the same entry and
 * still wrong.
 */
public final class Audit<K, V> {
  private static final int MAX_SUSPECTS = 1_000;
  private static final long IDLE = Duration.ofMillis(100).toNanos();

  /**
   * How a cache is audited.
   *
   * @param patience how long an entry must stay wrong to be reported
   */
  public record Options(int checksPerSecond, Duration patience) {}

  private record Suspect<K>(K key, Mismatch first, long outages, long dueAt) {}

  private final Node node;
  private final Probe<K, V> probe;
  private final Consumer<K> repair;
  private final String task;
  private final long period;
  private final long patience;

  /** In the order in which they fall due. Like all that follows, used by one check at a time. */
  private final Map<Key, Suspect<K>> suspects = new LinkedHashMap<>();

  /** Time, less this process's pauses, which also stop any writer that has yet to invalidate. */
  private long awake;

  private long lastCheck;

  public Audit(Node node, Probe<K, V> probe, Consumer<K> repair, String cache, Options options) {
    this.node = node;
    this.probe = probe;
    this.repair = repair;
    this.task = "audit cache '" + cache + "'";
    this.period = Duration.ofSeconds(1).toNanos() / options.checksPerSecond();
    this.patience = options.patience().toNanos();
  }

  /** Runs until the node closes. */
  public void start() {
    after(period);
  }

  private void after(long delay) {
    if (!node.link().isClosed()) {
      node.environment().schedule(this::handOver, Math.max(0, delay));
    }
  }

  private void handOver() {
    try {
      node.environment().execute(this::takeTurn);
    } catch (RejectedExecutionException e) {
      after(Math.max(period, IDLE));
    }
  }

  private void takeTurn() {
    long start = node.clock().now();
    long gap = Math.max(period, IDLE);
    awake += Math.min(start - lastCheck, 2 * gap);
    lastCheck = start;
    try {
      if (node.link().isTrusted(start) && check()) {
        gap = period;
      }
    } catch (StoreException e) {
      // Reported as an outage.
    } catch (Exception e) {
      if (!node.link().isClosed()) {
        node.reporter().report(new Event.BackgroundFailure(task, e));
      }
    } finally {
      after(start + gap - node.clock().now());
    }
  }

  /** Returns false if there is nothing to check. */
  private boolean check() {
    Suspect<K> due = takeDueSuspect();
    if (due != null) {
      lookAgain(due);
      return true;
    }
    K key = probe.nextKey();
    if (key == null || suspects.size() >= MAX_SUSPECTS) {
      return false;
    }
    if (!suspects.containsKey(probe.name(key))) {
      long outages = node.link().outages();
      Mismatch mismatch = probe.compare(key);
      if (mismatch != null) {
        // Counted from the end of the load, which may have seen a commit of a moment ago.
        long dueAt = awake + (node.clock().now() - lastCheck) + patience;
        suspects.put(mismatch.name(), new Suspect<>(key, mismatch, outages, dueAt));
      }
    }
    return true;
  }

  private @Nullable Suspect<K> takeDueSuspect() {
    Iterator<Suspect<K>> inOrder = suspects.values().iterator();
    Suspect<K> first = inOrder.hasNext() ? inOrder.next() : null;
    if (first == null || awake < first.dueAt()) {
      return null;
    }
    inOrder.remove();
    return first;
  }

  private void lookAgain(Suspect<K> suspect) {
    Mismatch second = probe.confirm(suspect.key(), suspect.first());
    // After an outage, another node may still owe the invalidation.
    if (second == null || node.link().outages() != suspect.outages()) {
      return;
    }
    repair.accept(suspect.key());
    probe.report(second);
  }
}
