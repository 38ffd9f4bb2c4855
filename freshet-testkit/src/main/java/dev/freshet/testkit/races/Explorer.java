package dev.freshet.testkit.races;

import dev.freshet.testkit.schedule.Choices;
import dev.freshet.testkit.schedule.ExhaustiveChoices;
import dev.freshet.testkit.schedule.Scheduler;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs a policy through a hazard in every order that has at most {@value #PREEMPTIONS} preemptions
 * and one fault, from a cold cache and from a warm one. Immutable and thread-safe.
 */
public final class Explorer {
  /** How often in one run a task that could go on may be held up. */
  public static final int PREEMPTIONS = 2;

  private static final Duration SHORTEST_STALL = Duration.ofMillis(1);
  private static final Duration LONGEST_STALL = Duration.ofSeconds(15);
  private static final int MAX_RUNS = 200_000;

  private final Duration stall;

  /** With stalls of one second. */
  public Explorer() {
    this(Duration.ofSeconds(1));
  }

  /**
   * With stalls of another length, from 1 ms to 15 s.
   *
   * @param stall how long a task may be held up, a replica lags, and a node is cut off
   */
  public Explorer(Duration stall) {
    if (stall.compareTo(SHORTEST_STALL) < 0 || stall.compareTo(LONGEST_STALL) > 0) {
      throw new IllegalArgumentException("A stall must last from 1 ms to 15 s.");
    }
    this.stall = stall;
  }

  /** How long a task may be held up, a replica lags, and a node is cut off. */
  public Duration stall() {
    return stall;
  }

  /**
   * Explores a policy of your own. Whatever it throws, but for a {@link FaultException}, is thrown
   * from here.
   *
   * @param policy called once for each node of each run
   */
  public Finding explore(Supplier<? extends Policy> policy, Hazard hazard) {
    return search(stage -> new PolicySubject(stage, policy), hazard);
  }

  /** Explores one of the well-known policies. */
  public Finding explore(KnownPolicy policy, Hazard hazard) {
    return search(policy::subject, hazard);
  }

  Finding search(Function<Stage, Subject> subjects, Hazard hazard) {
    var search = new ExhaustiveChoices(PREEMPTIONS, 1);
    var worst = new Outcome(Verdict.SAFE, 0, 0, false, "");
    List<Integer> answers = List.of();
    Verdict faultless = Verdict.SAFE;
    int runs = 0;
    do {
      if (++runs > MAX_RUNS) {
        throw new IllegalStateException(
            "The policy has over %d runs under '%s'. Give it fewer steps or background jobs."
                .formatted(MAX_RUNS, hazard.title()));
      }
      Outcome outcome = run(subjects, hazard, search, new Timeline(false));
      if (Outcome.MOST_TELLING.compare(outcome, worst) < 0) {
        worst = outcome;
        answers = search.answers();
      }
      if (!outcome.faulted() && outcome.verdict().compareTo(faultless) > 0) {
        faultless = outcome.verdict();
      }
    } while (search.next());

    if (worst.verdict() == Verdict.SAFE) {
      String conclusion = "Nothing went wrong in any of " + runs + " runs.";
      return new Finding(hazard, Verdict.SAFE, List.of(), conclusion, false, runs);
    }
    var timeline = new Timeline(true);
    if (!run(subjects, hazard, Choices.replaying(answers), timeline).equals(worst)) {
      throw new IllegalStateException(
          "A run went differently when it was repeated. Keep no state from one run to the next.");
    }
    boolean withoutFault = hazard.isFault() && faultless == worst.verdict();
    return new Finding(
        hazard,
        worst.verdict(),
        timeline.first(worst.length()),
        worst.conclusion(),
        withoutFault,
        runs);
  }

  private Outcome run(
      Function<Stage, Subject> subjects, Hazard hazard, Choices choices, Timeline timeline) {
    var turns = new Turns(choices);
    return Scheduler.run(
        turns,
        scheduler -> {
          scheduler.allowPauses(stall);
          var stage = new Stage(scheduler, turns, hazard, stall.toNanos(), timeline);
          return new Race(stage, subjects.apply(stage)).run();
        });
  }
}
