package dev.freshet.cli.ops;

import dev.freshet.cli.common.Output;
import dev.freshet.cli.common.Terminal;
import dev.freshet.internal.node.LogFollower;
import dev.freshet.redis.RedisConsole;
import dev.freshet.spi.Log;
import dev.freshet.spi.Queues;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What {@code doctor} finds out about Redis, from INFO and by trying. CONFIG is often forbidden.
 */
final class RedisChecks {
  private static final int MOST_TRIPS = 200;
  private static final Duration LONGEST_TIMING = Duration.ofSeconds(1);
  private static final Set<String> HARSH_POLICIES =
      Set.of("allkeys-lfu", "volatile-lfu", "volatile-ttl");

  private final Store store;
  private final List<Finding> findings = new ArrayList<>();

  private RedisChecks(Store store) {
    this.store = store;
  }

  static List<Finding> run(Store store) {
    var checks = new RedisChecks(store);
    try {
      checks.checkAll();
    } catch (StoreException e) {
      checks.findings.add(
          Finding.failure(
              "connection",
              Terminal.message(e),
              "Give --redis the URI of the application's primary, and check that it is up and"
                  + " that this machine may reach it."));
    }
    return checks.findings;
  }

  private void checkAll() {
    List<RedisConsole.Server> servers = new RedisConsole(store).primaries();
    for (RedisConsole.Server server : servers) {
      Map<String, String> info = server.info();
      findings.add(Finding.ok("connection", server.address() + " is " + version(info)));
      findings.add(eviction(servers.size() > 1 ? server.address() + ": " : "", info));
    }
    try {
      Log.Tail log = Scratch.rehearse(store);
      findings.add(Finding.ok("permissions", "this user can take the steps of a read and a write"));
      findings.add(roundTrip(medianRoundTrip(), log));
      checkPersistence();
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.MISCONFIGURED) {
        throw e;
      }
      findings.add(
          Finding.failure(
              "permissions",
              Terminal.message(e),
              "Grant them with ACL SETUSER, and check that --namespace is the application's."));
    }
  }

  private static String version(Map<String, String> info) {
    return info.containsKey("valkey_version")
        ? "Valkey " + info.get("valkey_version")
        : "Redis " + info.get("redis_version");
  }

  private static Finding eviction(String where, Map<String, String> info) {
    String check = "eviction";
    String policy = info.get("maxmemory_policy");
    String fix = "Set maxmemory-policy to volatile-lru, which spares write-behind queues.";
    if (policy == null || !info.containsKey("maxmemory")) {
      return Finding.skipped(check, where + "INFO does not show maxmemory", fix);
    } else if ("0".equals(info.get("maxmemory"))) {
      return Finding.warning(
          check,
          where + "there is no maxmemory, so the cache can fill the machine",
          "Set maxmemory, and maxmemory-policy to volatile-lru.");
    } else if (policy.equals("noeviction")) {
      return Finding.warning(
          check, where + "under noeviction, a full Redis caches nothing new", fix);
    } else if (HARSH_POLICIES.contains(policy)) {
      return Finding.warning(check, where + policy + " evicts leases and marks first", fix);
    }
    return Finding.ok(
        check,
        "%s%s, with %s of %s in use"
            .formatted(where, policy, info.get("used_memory_human"), info.get("maxmemory_human")));
  }

  private Duration medianRoundTrip() {
    List<Long> trips = new ArrayList<>();
    long begin = System.nanoTime();
    while (trips.isEmpty()
        || (trips.size() < MOST_TRIPS && System.nanoTime() - begin < LONGEST_TIMING.toNanos())) {
      long start = System.nanoTime();
      store.fetch(Scratch.KEYS);
      trips.add(System.nanoTime() - start);
    }
    Collections.sort(trips);
    return Duration.ofNanos(trips.get(trips.size() / 2));
  }

  private static Finding roundTrip(Duration median, Log.Tail log) {
    String check = "round trip";
    String measured = Output.duration(median) + " from here";
    if (log.identity() == Log.NONE) {
      return Finding.warning(
          check,
          measured + ", but no node has used this namespace, so its syncWindow is unknown",
          "Check --namespace, or start the application.");
    }
    String detail = measured + ", against a syncWindow of " + Output.duration(log.window());
    Duration needed = median.multipliedBy(2);
    if (needed.compareTo(log.window()) <= 0) {
      return Finding.ok(check, detail);
    }
    return Finding.warning(
        check,
        detail + ", so near hits will wait for syncs",
        needed.compareTo(LogFollower.MAX_WINDOW) < 0
            ? "If the application is as far from Redis, raise syncWindow to %d ms, then delete the key NAMESPACE:!log."
                .formatted(needed.toMillis() + 1)
            : "If the application is as far from Redis, move them closer, or use maxStaleness.");
  }

  private void checkPersistence() {
    String check = "persistence";
    Queues queues = (Queues) store;
    List<String> names;
    try {
      names = queues.queueNames();
    } catch (StoreException e) {
      if (e.kind() != StoreException.Kind.MISCONFIGURED) {
        throw e;
      }
      findings.add(
          Finding.skipped(
              check,
              "this user may not use queues, and a cache alone needs none",
              "For writeBehind, grant the queue's commands too."));
      return;
    }
    if (names.isEmpty()) {
      findings.add(Finding.ok(check, "not needed, since there are no write-behind queues"));
    }
    for (String name : names) {
      List<String> risks = queues.queue(name, Queues.Confirmation.NONE).risks();
      findings.add(
          risks.isEmpty()
              ? Finding.ok(check, "queue '" + name + "' is logged to disk, and cannot be evicted")
              : Finding.failure(
                  check, "queue '" + name + "' could lose writes", String.join(" ", risks)));
    }
  }
}
