package dev.freshet.redis;

import java.util.concurrent.CompletableFuture;

/**
 * A request on its way through a pipeline.
 *
 * @param term how many failovers the Sentinels had begun when they named this primary, else zero
 * @param asking whether it follows an ASK redirect, into a slot that is being imported
 * @param withSource whether to send the script itself, because the server did not know its hash
 */
record Call(
    Request request,
    long term,
    boolean asking,
    boolean withSource,
    CompletableFuture<Reply> reply) {
  static Call of(Request request) {
    return inTerm(request, 0);
  }

  static Call inTerm(Request request, long term) {
    return new Call(request, term, false, false, new CompletableFuture<>());
  }

  static Call afterAsk(Request request) {
    return new Call(request, 0, true, false, new CompletableFuture<>());
  }

  Call sendingSource() {
    return new Call(request, term, asking, true, reply);
  }

  /**
   * The epoch whose state counts. It includes the term because Sentinels can fail over and back
   * before the first primary hears of it, which leaves its replication id as it was.
   */
  long epochIn(ServerState server) {
    return asking ? server.importingEpoch() : server.epoch() + term;
  }
}
