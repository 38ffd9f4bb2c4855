package dev.freshet.testkit.races;

import dev.freshet.testkit.schedule.Choices;
import dev.freshet.testkit.schedule.Task;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Narrows a search to the order of the racing tasks. A node's chores run as soon as they are due,
 * since timers that tick together would multiply the runs at every tick, and the task that checks
 * the outcome goes last.
 */
final class Turns implements Choices {
  private final Choices search;

  private Predicate<Object> isRacing = task -> false;
  private Predicate<Object> isChecker = task -> false;

  Turns(Choices search) {
    this.search = search;
  }

  void tellApart(Predicate<Object> isRacing, Task checker) {
    this.isRacing = isRacing;
    this.isChecker = checker::equals;
  }

  @Override
  public <T> T pick(List<T> options) {
    if (options.size() == 1 || !(options.get(0) instanceof Task)) {
      return Choices.super.pick(options);
    }
    List<T> racing = new ArrayList<>();
    for (T task : options) {
      if (isRacing.test(task)) {
        racing.add(task);
      } else if (!isChecker.test(task)) {
        return task;
      }
    }
    return search.pick(racing);
  }

  @Override
  public int pick(int options) {
    return search.pick(options);
  }

  @Override
  public boolean deviates(Deviation kind, double odds) {
    return search.deviates(kind, odds);
  }
}
