package dev.freshet.testkit.schedule;

import dev.freshet.internal.store.EmbeddedStore;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.util.List;

/**
 * A server that simulated nodes share: the embedded store, on virtual time. For faults on the way
 * to it, give a {@link RoutedStore} a route of your own that ends at {@link #contents}.
 */
public final class SharedStore {
  private static final long MAX_BYTES = 64L << 20;

  private final Scheduler scheduler;
  private final EmbeddedStore contents;

  /** Starts empty. */
  public SharedStore(Scheduler scheduler) {
    this(scheduler, new EmbeddedStore(scheduler::now, MAX_BYTES));
  }

  private SharedStore(Scheduler scheduler, EmbeddedStore contents) {
    this.scheduler = scheduler;
    this.contents = contents;
  }

  /** A store for one node. It never fails, and may be preempted before and after each step. */
  public Store connect() {
    return new RoutedStore(
        new Route() {
          @Override
          public <T> T send(Step<T> step) {
            scheduler.point();
            T answer = step.action().apply(contents);
            scheduler.point();
            return answer;
          }
        });
  }

  /** The server's own view, whose steps run at once and are no points of preemption. */
  public Store contents() {
    return contents;
  }

  /** The keys that hold anything, sorted by their text. */
  public List<Key> keys() {
    return contents.keys();
  }

  /** Drops one entry. */
  public void evict(Key key) {
    contents.evict(key);
  }

  /** Drops the log. */
  public void evictLog() {
    contents.evictLog();
  }

  /** Drops every entry and the log. */
  public void flush() {
    contents.close();
  }

  /** Another server that holds what this one holds now. */
  public SharedStore snapshot() {
    return new SharedStore(scheduler, contents.copy());
  }
}
