package dev.freshet.testkit.schedule;

/** A simulated process: tasks that pause together and die together. */
public final class Host {
  final Scheduler scheduler;
  final int number;
  private final String name;

  long pausedUntil;
  private boolean dead;

  Host(Scheduler scheduler, int number, String name) {
    this.scheduler = scheduler;
    this.number = number;
    this.name = name;
  }

  /** The name that it was made with. */
  public String name() {
    return name;
  }

  /** Adds a task that can run from now on. The caller goes on. What it throws ends the run. */
  public Task start(String name, Runnable body) {
    return startAfter(0, name, body);
  }

  /** Like {@link #start}, after a delay. It takes no thread until then. */
  public Task startAfter(long nanos, String name, Runnable body) {
    return scheduler.add(new Task(this, name, body, scheduler.after(nanos)));
  }

  /** Stops all its tasks for a time, the caller included if it is one of them. */
  public void pause(long nanos) {
    pausedUntil = Math.max(pausedUntil, scheduler.after(nanos));
    if (scheduler.current().host == this) {
      scheduler.sleep(0);
    }
  }

  /**
   * Stops all its tasks for good, so that no {@code finally} block of theirs affects the run. If
   * the caller is one of them, this never returns.
   */
  public void kill() {
    dead = true;
    pause(Scheduler.FOREVER);
  }

  /** Whether it has been killed. */
  public boolean isDead() {
    return dead;
  }

  @Override
  public String toString() {
    return name;
  }
}
