package dev.freshet.soak;

import static dev.freshet.soak.Fault.any;
import static dev.freshet.soak.Fault.last;

import dev.freshet.servers.RedisServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** What goes wrong with Redis. */
final class StoreFaults {
  private static final List<String> EVICTION_POLICIES =
      List.of("allkeys-lru", "allkeys-lfu", "allkeys-random", "volatile-ttl", "noeviction");

  private final Deployment deployment;
  private final Limits limits;

  StoreFaults(Deployment deployment, Limits limits) {
    this.deployment = deployment;
    this.limits = limits;
  }

  List<Fault> all() {
    List<Fault> faults = new ArrayList<>(deployment.faults(limits));
    faults.add(new Fault("restart Redis at once from an old snapshot", this::restart));
    faults.add(new Fault("total outage: kill -9 every Redis server", this::killAll));
    faults.add(new Fault("FLUSHALL, several times", this::flush));
    faults.add(new Fault("squeeze Redis under maxmemory", this::squeeze));
    faults.add(
        new Fault(
            "close all of Redis's connections, and flush its scripts",
            random -> {
              RedisServer server = primary(random);
              server.command("SCRIPT", "FLUSH");
              server.command("CLIENT", "KILL", "TYPE", "normal");
            }));
    return faults;
  }

  private RedisServer primary(Random random) {
    return any(deployment.primaries(), random);
  }

  private void restart(Random random) throws Exception {
    RedisServer server = primary(random);
    server.command("SAVE");
    last(random);
    limits.mayLoseMarks(server::restart);
  }

  private void killAll(Random random) throws Exception {
    deployment.primaries().forEach(server -> server.command("SAVE"));
    limits.mayLoseMarks(() -> deployment.servers().forEach(RedisServer::kill));
    Thread.sleep(500 + random.nextInt(2_500));
    deployment.servers().forEach(RedisServer::restart);
  }

  /** Several, since a flush does most harm when it lands inside a write. */
  private void flush(Random random) throws Exception {
    RedisServer server = primary(random);
    limits.mayLoseMarks(
        () -> {
          for (int i = 0; i < 5; i++) {
            Thread.sleep(random.nextInt(100));
            server.command("FLUSHALL");
          }
        });
  }

  /** Keeps lowering the limit below what is in use, so that what goes is the cache's own keys. */
  private void squeeze(Random random) throws Exception {
    RedisServer server = primary(random);
    server.command("CONFIG", "SET", "maxmemory-policy", any(EVICTION_POLICIES, random));
    limits.mayLoseMarks(
        () -> {
          for (int i = 0; i < 10; i++) {
            long limit = usedMemory(server) - random.nextInt(100_000);
            server.command("CONFIG", "SET", "maxmemory", Long.toString(limit));
            Thread.sleep(random.nextInt(100));
            server.command("CONFIG", "SET", "maxmemory", "0");
            Thread.sleep(random.nextInt(100));
          }
        });
  }

  private static long usedMemory(RedisServer server) {
    return Info.number(server, "used_memory") - Info.number(server, "mem_not_counted_for_evict");
  }
}
