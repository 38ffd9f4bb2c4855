package dev.freshet.testkit.simulator;

import dev.freshet.testkit.schedule.Choices;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Runs seeded schedules on every core. This is the program behind {@code scripts/simulate}. */
public final class Simulator {
  private static final String USAGE =
      """
      Usage: scripts/simulate [SCHEDULES [FIRST_SEED]]   run many seeds: 1000000 from 0 by default
             scripts/simulate --seed SEED                print one seed's timeline""";

  /** What some schedules came to, and the lowest seed among them that failed. */
  record Outcome(Tally tally, Optional<Long> failedSeed) {}

  private Simulator() {}

  /** Exits with 1 on a violation, and with 2 if the arguments are wrong. */
  public static void main(String[] args) {
    boolean replay = args.length == 2 && args[0].equals("--seed");
    List<String> numbers = List.of(args).subList(replay ? 1 : 0, args.length);
    if (args.length > 2 || !numbers.stream().allMatch(number -> number.matches("[0-9]{1,18}"))) {
      System.err.println(USAGE);
      System.exit(2);
    }
    long first = numbers.isEmpty() ? 1_000_000 : Long.parseLong(numbers.get(0));
    long second = numbers.size() < 2 ? 0 : Long.parseLong(numbers.get(1));
    System.exit((replay ? replay(first) : runAndPrint(second, first)) ? 0 : 1);
  }

  private static boolean replay(long seed) {
    Run.Result result = run(seed, true);
    System.out.println("Seed " + seed + ", with " + scenario(seed).features() + ":");
    System.out.print(result.timeline());
    System.out.println(result.violation().isEmpty() ? "No violation." : "\n" + explain(seed));
    return result.violation().isEmpty();
  }

  private static boolean runAndPrint(long firstSeed, long count) {
    long start = System.nanoTime();
    Outcome outcome = run(LongStream.range(firstSeed, firstSeed + count));
    Tally tally = outcome.tally();
    System.out.print(tally);
    outcome.failedSeed().ifPresent(seed -> System.out.println("\n" + explain(seed)));
    System.out.printf(
        Locale.ROOT,
        "%,d schedules, %,d with faults, %,.0f a second: %s%n",
        tally.schedules,
        tally.faultSchedules,
        tally.schedules * 1e9 / (System.nanoTime() - start),
        outcome.failedSeed().isEmpty() ? "no violation" : "VIOLATION");
    return outcome.failedSeed().isEmpty();
  }

  /** Runs the seeds in ascending order, and stops at the first that fails. */
  static Outcome run(LongStream seeds) {
    PrimitiveIterator.OfLong queue = seeds.iterator();
    var total = new Tally();
    var failed = new TreeSet<Long>();
    Runnable worker =
        () -> {
          while (true) {
            long seed;
            synchronized (total) {
              if (!failed.isEmpty() || !queue.hasNext()) {
                return;
              }
              seed = queue.nextLong();
            }
            Run.Result result = run(seed, false);
            synchronized (total) {
              total.add(result.tally());
              result.violation().ifPresent(violation -> failed.add(seed));
            }
          }
        };
    Stream.generate(() -> CompletableFuture.runAsync(worker, task -> new Thread(task).start()))
        .limit(Runtime.getRuntime().availableProcessors())
        .toList()
        .forEach(CompletableFuture::join);
    return new Outcome(total, failed.stream().findFirst());
  }

  static Run.Result run(long seed, boolean withTimeline) {
    return Run.of(scenario(seed), Choices.seeded(seed), withTimeline);
  }

  /** Shrinks a failing seed's run, and says how to see all of it. */
  static String explain(long seed) {
    return "%sThat is seed %d, shortened. To see all of it: scripts/simulate --seed %d"
        .formatted(Shrinker.explain(scenario(seed), Choices.seeded(seed)), seed, seed);
  }

  private static Scenario scenario(long seed) {
    return Workload.of(seed).scenario(Choices.seeded(~seed));
  }
}
