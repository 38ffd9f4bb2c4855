package dev.freshet.redis;

import java.util.List;
import redis.clients.jedis.HostAndPort;

/** Gets each request to the primary that holds its keys. */
interface Topology {
  /** Sends the requests, at most once each, and returns their replies in order. */
  List<Reply> run(List<? extends Request> requests);

  /** Where the requests would go now. */
  List<HostAndPort> primaries();

  /** Whether keys are spread over servers, so that a request may hold only one. */
  default boolean isSharded() {
    return false;
  }

  /** Releases any connections of its own. */
  default void close() {}
}
