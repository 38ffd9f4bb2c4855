package dev.freshet.testkit.schedule;

import java.util.ArrayList;
import java.util.List;

/**
 * A depth-first search of every run with at most so many preemptions and faults. Run with it, then
 * call {@link #next}, until that returns false. To meet the simplest runs first, search again with
 * growing bounds.
 */
public final class ExhaustiveChoices implements Choices {
  private record Fork(int taken, int options) {}

  private final int maxPreemptions;
  private final int maxFaults;
  private final List<Fork> path = new ArrayList<>();

  private int depth;
  private int preemptions;
  private int faults;

  /** Starts at the run that has no deviation. */
  public ExhaustiveChoices(int maxPreemptions, int maxFaults) {
    this.maxPreemptions = maxPreemptions;
    this.maxFaults = maxFaults;
  }

  @Override
  public int pick(int options) {
    if (depth == path.size()) {
      path.add(new Fork(0, options));
    }
    Fork fork = path.get(depth++);
    if (fork.options() != options) {
      throw notDeterministic();
    }
    return fork.taken();
  }

  @Override
  public boolean deviates(Deviation kind, double odds) {
    boolean fault = kind == Deviation.FAULT;
    boolean allowed = odds > 0 && (fault ? faults < maxFaults : preemptions < maxPreemptions);
    if (pick(allowed ? 2 : 1) == 0) {
      return false;
    }
    if (fault) {
      faults++;
    } else {
      preemptions++;
    }
    return true;
  }

  /** The answers given so far in this run, for {@link Choices#replaying}. */
  public List<Integer> answers() {
    return path.subList(0, depth).stream().map(Fork::taken).toList();
  }

  /** Moves on to a run that has not been tried. Returns false if there is none. */
  public boolean next() {
    if (depth < path.size()) {
      throw notDeterministic();
    }
    depth = 0;
    preemptions = 0;
    faults = 0;
    while (!path.isEmpty()) {
      Fork last = path.remove(path.size() - 1);
      if (last.taken() + 1 < last.options()) {
        path.add(new Fork(last.taken() + 1, last.options()));
        return true;
      }
    }
    return false;
  }

  private static IllegalStateException notDeterministic() {
    return new IllegalStateException(
        "The same choices led to a different run. Take time, randomness and threads from the"
            + " scheduler alone, and keep no state from one run to the next.");
  }
}
