package dev.freshet.testkit.schedule;

import java.util.List;
import java.util.SplittableRandom;

/**
 * Decides everything in a run that could go more than one way. The same answers give the same run.
 *
 * @see ExhaustiveChoices
 */
public interface Choices {
  /** A departure from the ordinary course. A search bounds each kind separately. */
  enum Deviation {
    /** A task that could go on is held up. */
    PREEMPTION,
    /** Something breaks. */
    FAULT
  }

  /** Chooses one of {@code options} equally ordinary ways, counted from zero. */
  int pick(int options);

  /**
   * Whether to deviate here.
   *
   * @param odds how likely that is, from 0 to 1, where choices are random
   */
  boolean deviates(Deviation kind, double odds);

  /** Chooses one of the options. */
  default <T> T pick(List<T> options) {
    return options.get(options.size() == 1 ? 0 : pick(options.size()));
  }

  /** Random choices that follow from the seed. */
  static Choices seeded(long seed) {
    var random = new SplittableRandom(seed);
    return new Choices() {
      @Override
      public int pick(int options) {
        return random.nextInt(options);
      }

      @Override
      public boolean deviates(Deviation kind, double odds) {
        return random.nextDouble() < odds;
      }
    };
  }

  /**
   * Repeats {@linkplain ExhaustiveChoices#answers answers}. Past their end it picks the first
   * option and never deviates.
   */
  static Choices replaying(List<Integer> answers) {
    var rest = List.copyOf(answers).iterator();
    return new Choices() {
      @Override
      public int pick(int options) {
        return rest.hasNext() ? rest.next() % options : 0;
      }

      @Override
      public boolean deviates(Deviation kind, double odds) {
        return pick(2) == 1;
      }
    };
  }
}
