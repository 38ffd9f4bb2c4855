package dev.freshet.jdbc.internal.replica;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Decides whether a load should try one replica, and whether it should wait for it. */
final class Health {
  /** Between probes of a replica that has failed. */
  static final long REST = Duration.ofSeconds(1).toNanos();

  /** A replica that leaves all its callers unanswered for this long gets no more of them. */
  static final long SILENCE = Duration.ofMillis(250).toNanos();

  /** After a wait in vain, nobody waits for this many times as long. */
  private static final int IMPATIENCE = 10;

  private final LongSupplier clock;
  private boolean down;
  private boolean probing;
  private long probeAt;
  private long patientAt;
  private int callers;
  private long heardAt;

  Health(LongSupplier clock) {
    this.clock = clock;
    this.patientAt = clock.getAsLong();
  }

  synchronized boolean isDown() {
    return down;
  }

  /** Returns whether the caller may try the replica. If so, it must call {@link #leave}. */
  synchronized boolean enter() {
    long now = clock.getAsLong();
    if (down || (callers > 0 && now - heardAt > SILENCE)) {
      return false;
    }
    if (callers++ == 0) {
      heardAt = now;
    }
    return true;
  }

  synchronized void leave() {
    callers--;
    heardAt = clock.getAsLong();
  }

  synchronized boolean isWorthWaitingFor() {
    return clock.getAsLong() - patientAt >= 0;
  }

  synchronized void waitedInVain(long waited) {
    patientAt = clock.getAsLong() + IMPATIENCE * waited;
  }

  /** Returns whether this is news. */
  synchronized boolean failed() {
    boolean news = !down;
    down = true;
    probeAt = clock.getAsLong() + REST;
    return news;
  }

  /** Returns whether the caller should probe. If so, it must call {@link #probed}. */
  synchronized boolean claimProbe() {
    if (!down || probing || clock.getAsLong() - probeAt < 0) {
      return false;
    }
    probing = true;
    return true;
  }

  synchronized void probed(boolean works) {
    probing = false;
    down = !works;
    probeAt = clock.getAsLong() + REST;
  }
}
