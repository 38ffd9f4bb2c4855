package dev.freshet.bench.measure;

import java.time.Duration;

/** Waits for this JVM's background work, chiefly compilation, to finish. */
final class Idleness {
  private static final Duration WINDOW = Duration.ofMillis(50);
  private static final int MOST_WINDOWS = 40;

  private Idleness() {}

  /** Returns once the JVM has used under half a core for a moment, or after two seconds. */
  static void await() throws InterruptedException {
    for (int window = 0; window < MOST_WINDOWS; window++) {
      Duration before = cpuTime();
      Thread.sleep(WINDOW.toMillis());
      if (cpuTime().minus(before).compareTo(WINDOW.dividedBy(2)) < 0) {
        return;
      }
    }
  }

  private static Duration cpuTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
