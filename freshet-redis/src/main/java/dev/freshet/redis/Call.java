package dev.freshet.redis;

import java.util.concurrent.CompletableFuture;

/**
 * A request on its way through a pipeline.
 *
 * @param asking whether it follows an ASK redirect, into a slot that is being imported
 * @param withSource whether to send the script itself, because the server did not know its hash
 */
record Call(Request request, boolean asking, boolean withSource, CompletableFuture<Reply> reply) {
  Call(Request request, boolean asking) {
    this(request, asking, false, new CompletableFuture<>());
  }

  Call sendingSource() {
    return new Call(request, asking, true, reply);
  }

  long epochIn(ServerState server) {
    return asking ? server.importingEpoch() : server.epoch();
  }
}
