package dev.freshet.soak;

import dev.freshet.servers.RedisServer;
import java.util.List;

/** The Redis servers of one run. */
interface Deployment extends AutoCloseable {
  String uri();

  /** All its servers, Sentinels included. */
  List<RedisServer> servers();

  /** Waits until it could fail over, and returns the servers that take writes. */
  List<RedisServer> primaries();

  /** The faults that are particular to it. */
  List<Fault> faults(Limits limits);

  @Override
  void close();
}
