package dev.freshet.testkit.races;

import dev.freshet.testkit.schedule.Host;
import java.time.Duration;

/** One process of the application, as its {@link Policy} sees it. */
public final class ModelNode {
  private final Stage stage;
  private final Host host;
  private final ModelCache cache;

  ModelNode(Stage stage, Host host, ModelCache cache) {
    this.stage = stage;
    this.host = host;
    this.cache = cache;
  }

  /** The cache that all nodes share. */
  public ModelCache cache() {
    return cache;
  }

  /** The database. */
  public ModelDatabase database() {
    return stage.database;
  }

  /** Runs work on another thread after a delay. It dies with the process, and is not retried. */
  public void later(Duration delay, Runnable work) {
    stage.start(host, delay.toNanos(), host.name() + " job", Stage.Pace.SLOW, work);
  }

  /** Blocks the caller, on virtual time. */
  public void sleep(Duration time) {
    stage.scheduler.sleep(time.toNanos());
  }
}
