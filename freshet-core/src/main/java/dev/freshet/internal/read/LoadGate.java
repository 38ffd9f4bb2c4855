package dev.freshet.internal.read;

import dev.freshet.error.FreshetException;
import dev.freshet.error.OverloadedException;
import dev.freshet.internal.node.Node;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A fair semaphore with a bounded queue, which lets the database survive losing its cache. */
final class LoadGate {
  private record Turn(CompletableFuture<Void> given) {}

  private final Node node;
  private final int maxRunning;
  private final int maxWaiting;

  private final Set<Turn> waiting = new LinkedHashSet<>();
  private int running;

  LoadGate(Node node, int maxRunning, int maxWaiting) {
    this.node = node;
    this.maxRunning = maxRunning;
    this.maxWaiting = maxWaiting;
  }

  void enter(long patience) {
    Turn turn;
    synchronized (this) {
      if (running < maxRunning) {
        running++;
        return;
      }
      if (waiting.size() >= maxWaiting) {
        throw overloaded(maxWaiting + " more are waiting");
      }
      turn = new Turn(new CompletableFuture<>());
      waiting.add(turn);
    }
    try {
      node.clock().await(turn.given(), patience);
    } catch (FreshetException e) {
      if (!withdraw(turn)) {
        leave();
      }
      throw e;
    }
    if (withdraw(turn)) {
      throw overloaded("this one has waited for its cache's maxLoadTime");
    }
  }

  void leave() {
    Turn next;
    synchronized (this) {
      Iterator<Turn> queue = waiting.iterator();
      if (!queue.hasNext()) {
        running--;
        return;
      }
      next = queue.next();
      queue.remove();
    }
    next.given().complete(null);
  }

  /** Returns false if the turn has already been given. */
  private synchronized boolean withdraw(Turn turn) {
    return waiting.remove(turn);
  }

  private OverloadedException overloaded(String detail) {
    return new OverloadedException(
        "The store is unreachable, %d loads are running and %s. If the database can take more,"
                .formatted(maxRunning, detail)
            + " raise Freshet.builder().outageLoads(running, waiting).");
  }
}
