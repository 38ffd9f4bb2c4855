package dev.freshet.soak;

import static dev.freshet.soak.Fault.last;

import dev.freshet.servers.RedisServer;
import java.util.List;

/** One Redis server. */
final class Standalone implements Deployment {
  private final RedisServer server = RedisServer.start();

  @Override
  public String uri() {
    return server.uri();
  }

  @Override
  public List<RedisServer> servers() {
    return List.of(server);
  }

  @Override
  public List<RedisServer> primaries() {
    return List.of(server);
  }

  @Override
  public List<Fault> faults(Limits limits) {
    return List.of(
        new Fault(
            "SIGSTOP Redis",
            random -> {
              server.pause();
              last(random);
              server.resume();
            }));
  }

  @Override
  public void close() {
    server.close();
  }
}
