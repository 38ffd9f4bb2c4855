package dev.freshet.redis;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads from INFO how a server could lose a queue. CONFIG is often forbidden. */
final class Risks {
  private Risks() {}

  static List<String> in(String info, boolean needsWaitAof) {
    List<String> risks = new ArrayList<>();
    String policy = field(info, "maxmemory_policy");
    // The volatile policies spare a queue, whose keys have no TTL.
    boolean spared = policy.equals("noeviction") || policy.startsWith("volatile-");
    if (!spared && !field(info, "maxmemory").equals("0")) {
      risks.add(
          "Redis may evict it under maxmemory-policy \"%s\". Set that to volatile-lru or noeviction."
              .formatted(policy));
    }
    if (!field(info, "aof_enabled").equals("1")) {
      risks.add("Redis does not log each write to disk. Set appendonly to yes.");
    }
    if (needsWaitAof && field(info, "redis_version").matches("7\\.[01]\\..*")) {
      risks.add("waitForFsync() needs Redis 7.2. Upgrade, or set appendfsync to always instead.");
    }
    return risks;
  }

  private static String field(String info, String name) {
    Matcher line = Pattern.compile("^" + name + ":(.*)$", Pattern.MULTILINE).matcher(info);
    return line.find() ? line.group(1) : "";
  }
}
