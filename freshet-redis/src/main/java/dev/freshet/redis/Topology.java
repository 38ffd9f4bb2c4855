package dev.freshet.redis;

import java.util.List;

/** Gets each request to the primary that holds its keys. */
interface Topology {
  /** Sends the requests, at most once each, and returns their replies in order. */
  List<Reply> run(List<? extends Request> requests);

  /** Whether keys are spread over servers, so that a request may hold only one. */
  default boolean isSharded() {
    return false;
  }

  /** Releases any connections of its own. */
  default void close() {}
}
