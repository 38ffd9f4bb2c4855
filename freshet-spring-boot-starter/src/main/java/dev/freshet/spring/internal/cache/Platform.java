package dev.freshet.spring.internal.cache;

import dev.freshet.Freshet;
import dev.freshet.Integration;
import dev.freshet.spring.internal.persistence.Orm;
import dev.freshet.spring.internal.persistence.SpringTransactions;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What all of an application's caches stand on.
 *
 * @param offload runs the blocking part of asynchronous methods, and rejects rather than queues
 */
public record Platform(
    Freshet freshet,
    Integration hooks,
    SpringTransactions transactions,
    Orm orm,
    Executor offload,
    Supplier<ObservationRegistry> observations,
    boolean cachesNull) {

  /** Runs the task as a span. Hits get none, since it would cost more than they do. */
  public <T extends @Nullable Object> T observe(String name, String cache, Supplier<T> task) {
    return Observation.createNotStarted(name, observations.get())
        .lowCardinalityKeyValue("cache", cache)
        .observe(task);
  }

  /**
   * Runs a task that blocks briefly on another thread, or on this one if there is none to spare.
   */
  public void offloadOrRun(Runnable task) {
    try {
      offload.execute(task);
    } catch (RejectedExecutionException e) {
      task.run();
    }
  }
}
