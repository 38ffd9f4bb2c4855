package dev.freshet.testkit.schedule;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A simulated thread. Like those of a pool, it may find thread-locals that earlier tasks left. */
public final class Task {
  final Host host;
  final Runnable body;
  private final String name;

  long wakeAt;
  @Nullable BooleanSupplier wakeIf;
  boolean done;

  /** Null until it first runs. */
  @Nullable Thread thread;

  Task(Host host, String name, Runnable body, long startAt) {
    this.host = host;
    this.name = name;
    this.body = body;
    this.wakeAt = startAt;
  }

  /** The name that it was started with. */
  public String name() {
    return name;
  }

  /** Where it runs. */
  public Host host() {
    return host;
  }

  /** Whether it has returned, or has died with its host. */
  public boolean isOver() {
    return done || host.isDead();
  }

  /** When it can next run, unless another task brings that forward. */
  long readyAt(long now) {
    boolean woken = wakeIf != null && wakeIf.getAsBoolean();
    return Math.max(woken ? now : wakeAt, host.pausedUntil);
  }

  @Override
  public String toString() {
    return name;
  }
}
