package dev.freshet.testkit.races;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The steps of one run. A search only counts them, and replays its best run to describe them. */
final class Timeline {
  private static final int MAX_STEPS = 10_000;

  private final boolean described;
  private final List<Step> steps = new ArrayList<>();

  private Supplier<String> database = () -> "";
  private Supplier<String> cache = () -> "";
  private int length;
  private long lastAt;

  Timeline(boolean described) {
    this.described = described;
  }

  /** Forgets the setting up, and shows the state from here on. */
  void start(long now, Supplier<String> database, Supplier<String> cache) {
    this.database = database;
    this.cache = cache;
    steps.clear();
    length = 0;
    lastAt = now;
    add(now, "", Step.Target.NONE, "at the start");
  }

  void add(long now, String actor, Step.Target target, String action) {
    if (++length > MAX_STEPS) {
      throw new IllegalStateException(
          "One run took over %d steps, the last being '%s'. Bound the policy's loops."
              .formatted(MAX_STEPS, action));
    }
    if (described) {
      Duration delay = Duration.ofNanos(now - lastAt);
      String entries = cache.get();
      steps.add(
          new Step(
              delay, actor, target, action, database.get(), entries.isEmpty() ? "empty" : entries));
      lastAt = now;
    }
  }

  int length() {
    return length;
  }

  List<Step> first(int count) {
    return steps.subList(0, count);
  }
}
