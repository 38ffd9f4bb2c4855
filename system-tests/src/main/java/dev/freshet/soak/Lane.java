package dev.freshet.soak;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;

/** Runs faults one after another, every kind before any comes again. Lanes overlap each other. */
final class Lane implements Callable<Integer> {
  private final List<Fault> faults;
  private final Random random;
  private final int meanCalmMillis;
  private final long end;
  private final Timeline timeline;

  Lane(List<Fault> faults, long seed, int meanCalmMillis, long end, Timeline timeline) {
    this.faults = new ArrayList<>(faults);
    this.random = new Random(seed);
    this.meanCalmMillis = meanCalmMillis;
    this.end = end;
    this.timeline = timeline;
  }

  /** Returns how many faults it ran. */
  @Override
  public Integer call() throws Exception {
    for (int count = 0; ; count++) {
      if (count % faults.size() == 0) {
        Collections.shuffle(faults, random);
      }
      int calm = meanCalmMillis / 2 + random.nextInt(meanCalmMillis);
      long left = (end - System.nanoTime()) / 1_000_000;
      Thread.sleep(Math.max(0, Math.min(calm, left)));
      if (left <= calm) {
        return count;
      }
      Fault fault = faults.get(count % faults.size());
      long start = System.nanoTime();
      // Its own stream, so that what one fault draws does not change the next.
      fault.body().run(new Random(random.nextLong()));
      timeline.print(start, System.nanoTime(), fault.name());
    }
  }
}
