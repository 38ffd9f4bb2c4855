package dev.freshet.bench.measure;

import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import redis.clients.jedis.Jedis;

/**
 * What Redis has spent, by its own account.
 *
 * @param seconds the time that has passed
 * @param cpuMicros user and system time, which includes reading and writing sockets
 * @param scriptMicros the time inside scripts, from {@code commandstats}
 * @param commands those that scripts call included
 */
record RedisUsage(
    double seconds, double cpuMicros, double scriptMicros, double bytesSent, double commands) {

  /** The totals so far. */
  static RedisUsage of(String redisUri) {
    try (Jedis redis = new Jedis(URI.create(redisUri))) {
      String info = redis.info("all");
      return new RedisUsage(
          System.nanoTime() / 1e9,
          1e6 * sum(info, "used_cpu_(?:sys|user):"),
          sum(info, "cmdstat_eval\\w*:calls=\\d+,usec="),
          sum(info, "total_net_output_bytes:"),
          sum(info, "total_commands_processed:"));
    }
  }

  RedisUsage minus(RedisUsage earlier) {
    return new RedisUsage(
        seconds - earlier.seconds,
        cpuMicros - earlier.cpuMicros,
        scriptMicros - earlier.scriptMicros,
        bytesSent - earlier.bytesSent,
        commands - earlier.commands);
  }

  private static double sum(String info, String label) {
    Matcher numbers = Pattern.compile("(?m)^" + label + "([\\d.]+)").matcher(info);
    return numbers.results().mapToDouble(number -> Double.parseDouble(number.group(1))).sum();
  }
}
