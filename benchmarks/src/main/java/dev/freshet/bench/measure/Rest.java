package dev.freshet.bench.measure;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;

/** What a full node costs while nobody calls it. */
public final class Rest implements Measurement {
  @Override
  public Map<Metric, Double> measure(Trial trial) throws InterruptedException {
    try (Deployment deployment = Deployment.open(trial)) {
      deployment.fillCompletely();
      deployment.nodeOf(0).write(0L);
      Thread.sleep(trial.warmUpMillis());

      RedisUsage redisBefore = RedisUsage.of(trial.redisUri());
      Map<Long, Long> before = cpuNanosOfOtherThreads();
      Thread.sleep(trial.measureMillis());
      long nanos =
          cpuNanosOfOtherThreads().entrySet().stream()
              .mapToLong(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L))
              .filter(spent -> spent > 0) // A thread that has just ended reports -1.
              .sum();
      RedisUsage redis = RedisUsage.of(trial.redisUri()).minus(redisBefore);
      return Map.of(
          Metric.IDLE_CPU_PERCENT, 100 * nanos / 1e9 / redis.seconds(),
          Metric.REDIS_COMMANDS_PER_SECOND, redis.commands() / redis.seconds());
    }
  }

  /** Leaves out the compiler and the collector, which are not Java threads. */
  private static Map<Long, Long> cpuNanosOfOtherThreads() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    Map<Long, Long> nanos = new HashMap<>();
    for (long id : threads.getAllThreadIds()) {
      nanos.put(id, threads.getThreadCpuTime(id));
    }
    nanos.remove(Thread.currentThread().getId());
    return nanos;
  }
}
