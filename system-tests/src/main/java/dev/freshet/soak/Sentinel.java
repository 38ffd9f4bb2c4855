package dev.freshet.soak;

import static dev.freshet.soak.Fault.any;
import static dev.freshet.soak.Fault.last;

import dev.freshet.servers.RedisServer;
import dev.freshet.servers.SentinelGroup;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A primary, a replica and three Sentinels. With two servers, every other failover is a failback.
 */
final class Sentinel implements Deployment {
  private final SentinelGroup group = SentinelGroup.start();

  @Override
  public String uri() {
    return group.uri();
  }

  @Override
  public List<RedisServer> servers() {
    return Stream.concat(group.servers().stream(), group.sentinels().stream()).toList();
  }

  @Override
  public List<RedisServer> primaries() {
    group.awaitHealthy();
    return List.of(group.primary());
  }

  @Override
  public List<Fault> faults(Limits limits) {
    return List.of(
        new Fault(
            "fail over and back, leaving the old primary running",
            random -> {
              for (int i = 0; i < 2; i++) {
                group.awaitHealthy();
                limits.mayLoseMarks(group::failOver);
                last(random);
              }
            }),
        new Fault(
            "kill -9 the primary, and restart it after the failover",
            random -> depose(limits, RedisServer::kill, RedisServer::restart)),
        new Fault(
            "SIGSTOP the primary, and wake it after the failover",
            random -> depose(limits, RedisServer::pause, RedisServer::resume)),
        new Fault(
            "SIGSTOP a Sentinel",
            random -> {
              RedisServer sentinel = any(group.sentinels(), random);
              sentinel.pause();
              last(random);
              sentinel.resume();
            }));
  }

  @Override
  public void close() {
    group.close();
  }

  private void depose(Limits limits, Consumer<RedisServer> stop, Consumer<RedisServer> start)
      throws Exception {
    RedisServer old = primaries().get(0);
    RedisServer next = group.replica();
    old.command("SAVE");
    limits.mayLoseMarks(
        () -> {
          stop.accept(old);
          group.awaitPrimary(next);
        });
    start.accept(old);
  }
}
