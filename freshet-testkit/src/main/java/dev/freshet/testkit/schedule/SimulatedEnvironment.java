package dev.freshet.testkit.schedule;

import dev.freshet.spi.Environment;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * One node's time, randomness and threads, taken from a {@link Scheduler}. Its chores and loads are
 * tasks of the host. It also serves as the node's executor.
 */
public final class SimulatedEnvironment implements Environment, Executor {
  private final Host host;
  private final Scheduler scheduler;
  private final double rate;
  private final double clockOdds;
  private final SplittableRandom random;
  private final long origin;

  private int started;
  private boolean closed;

  /** With an exact clock, reading which is no point of preemption. Use one for each host. */
  public SimulatedEnvironment(Host host) {
    this(host, 1, 0);
  }

  /**
   * With a clock of its own.
   *
   * @param rate how fast the clock runs: 1.01 gains one part in a hundred
   * @param clockOdds the odds of a preemption just before, and just after, each reading of it
   */
  public SimulatedEnvironment(Host host, double rate, double clockOdds) {
    this.host = host;
    this.scheduler = host.scheduler;
    this.rate = rate;
    this.clockOdds = clockOdds;
    this.random = new SplittableRandom(host.number);
    this.origin = random.nextLong();
  }

  @Override
  public long nanoTime() {
    scheduler.point(clockOdds);
    long reading = origin + (long) (scheduler.now() * rate);
    scheduler.point(clockOdds);
    return reading;
  }

  @Override
  public long token() {
    long token = random.nextLong();
    return token == 0 ? token() : token;
  }

  @Override
  public void sleep(long nanos) {
    scheduler.sleep(trueNanos(nanos));
  }

  @Override
  public boolean await(CompletableFuture<?> future, long nanos) {
    return scheduler.await(future::isDone, trueNanos(nanos));
  }

  @Override
  public void schedule(Runnable chore, long delayNanos) {
    Runnable unlessClosed =
        () -> {
          if (!closed) {
            chore.run();
          }
        };
    host.startAfter(trueNanos(delayNanos), host.name() + " chore " + ++started, unlessClosed);
  }

  @Override
  public void execute(Runnable task) {
    host.start(host.name() + " load " + ++started, task);
  }

  @Override
  public void close() {
    closed = true;
  }

  private long trueNanos(long nanos) {
    return (long) Math.ceil(nanos / rate);
  }
}
