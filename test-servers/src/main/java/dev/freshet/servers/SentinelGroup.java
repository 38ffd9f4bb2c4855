package dev.freshet.servers;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A primary, a replica and three Sentinels, tuned to fail over within about three seconds. Kill,
 * pause or restart any of them through its {@link RedisServer}.
 */
public final class SentinelGroup implements AutoCloseable {
  /** What the Sentinels call the primary. */
  public static final String NAME = "main";

  private static final int SENTINELS = 3;

  private final List<RedisServer> servers = new ArrayList<>();
  private final List<RedisServer> sentinels = new ArrayList<>();

  private SentinelGroup() {}

  /** Starts a healthy group. The arguments go to both data servers. */
  public static SentinelGroup start(String... arguments) {
    SentinelGroup group = new SentinelGroup();
    try {
      group.form(arguments);
      return group;
    } catch (RuntimeException e) {
      group.close();
      throw e;
    }
  }

  /** Returns {@code redis-sentinel://HOST:PORT,HOST:PORT,HOST:PORT/main}. */
  public String uri() {
    return sentinels.stream()
        .map(sentinel -> Ports.HOST + ":" + sentinel.port())
        .collect(joining(",", "redis-sentinel://", "/" + NAME));
  }

  /** Both data servers. */
  public List<RedisServer> servers() {
    return List.copyOf(servers);
  }

  public List<RedisServer> sentinels() {
    return List.copyOf(sentinels);
  }

  /** The server that the first Sentinel names. */
  public RedisServer primary() {
    return namedBy(sentinels.get(0));
  }

  public RedisServer replica() {
    return servers.get(1 - servers.indexOf(primary()));
  }

  /** Promotes the replica. On return the old primary still takes itself for one. */
  public void failOver() {
    RedisServer next = replica();
    RedisServer leader = sentinels.get(0);
    Patience.until(
        "a failover succeeds",
        () -> {
          String primary = run(leader, "MASTER main");
          boolean done = primary.contains("\nport\n" + next.port());
          // Sentinel gives a failover up if it is between connections to the replica.
          if (!done && !primary.contains("failover_in_progress")) {
            run(leader, "FAILOVER main");
          }
          return done;
        });
    awaitPrimary(next);
  }

  /** Waits until every Sentinel names this server. */
  public void awaitPrimary(RedisServer server) {
    Patience.until(
        "the Sentinels name the new primary",
        () -> sentinels.stream().allMatch(sentinel -> namedBy(sentinel).equals(server)));
  }

  /** Waits until the group could fail over. Every server must be running. */
  public void awaitHealthy() {
    Patience.until(
        "the group is healthy",
        () ->
            replica().command("INFO", "replication").contains("master_link_status:up")
                && sentinels.stream().allMatch(this::seesHealthyGroup));
  }

  @Override
  public void close() {
    sentinels.forEach(RedisServer::close);
    servers.forEach(RedisServer::close);
  }

  private void form(String... arguments) {
    String[] tuned =
        Stream.concat(Stream.of("--repl-diskless-sync-delay", "0"), Stream.of(arguments))
            .toArray(String[]::new);
    servers.add(RedisServer.start(tuned));
    servers.add(RedisServer.start(tuned));
    String port = Integer.toString(servers.get(0).port());
    servers.get(1).command("REPLICAOF", Ports.HOST, port);
    for (int i = 0; i < SENTINELS; i++) {
      RedisServer sentinel = RedisServer.start("--sentinel");
      sentinels.add(sentinel);
      // Four publish periods must outlast the second that a promotion can take to be noticed, or
      // the other Sentinels undo it.
      run(sentinel, "DEBUG info-period 100 ping-period 100 ask-period 100 publish-period 350");
      run(sentinel, "DEBUG tilt-period 1000");
      run(sentinel, "MONITOR main " + Ports.HOST + " " + port + " 2");
      run(sentinel, "SET main down-after-milliseconds 1000 failover-timeout 2000");
    }
    awaitHealthy();
  }

  private boolean seesHealthyGroup(RedisServer sentinel) {
    String primary = run(sentinel, "MASTER main");
    String replicas = run(sentinel, "REPLICAS main");
    return primary.contains("\nflags\nmaster\n")
        && primary.contains("\nnum-other-sentinels\n" + (SENTINELS - 1))
        && replicas.contains("\nport\n" + replica().port())
        && replicas.contains("\nflags\nslave\n")
        && replicas.contains("\nmaster-link-status\nok");
  }

  private RedisServer namedBy(RedisServer sentinel) {
    String address = run(sentinel, "GET-MASTER-ADDR-BY-NAME main");
    return servers.get(address.endsWith("\n" + servers.get(0).port()) ? 0 : 1);
  }

  private static String run(RedisServer sentinel, String words) {
    return sentinel.command(("SENTINEL " + words).split(" "));
  }
}
