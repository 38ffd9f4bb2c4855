package dev.freshet.internal.read;

import dev.freshet.error.LoadTimeoutException;
import dev.freshet.error.OverloadedException;
import dev.freshet.internal.node.Clock;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Request.Found;
import dev.freshet.spi.Key;
import dev.freshet.spi.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Lets the node's readers of one key share a load.
 *
 * <p>A flight that began before a read may have loaded its row before a write that the read must
 * see. So the first flight that a read meets is only waited for, and its value is used only if it
 * passes as a near hit would. Any flight that it meets afterwards began later, and is joined.
 */
final class Flights<K, V> {
  private final CacheState<K, V> cache;
  private final Node node;
  private final Filler<K, V> filler;

  /** One for each key that some thread is loading. */
  private final Map<Key, Flight<V>> flights = new ConcurrentHashMap<>();

  Flights(CacheState<K, V> cache, Filler<K, V> filler) {
    this.cache = cache;
    this.node = cache.node;
    this.filler = filler;
  }

  /** Resolves the requests, leading or following a flight for each. */
  void resolve(List<Request<K, V>> requests, Source<K, V> source, long readStart) {
    ReadingThread thread = cache.reads.thread();
    long giveUpAt = readStart + cache.settings.maxLoadTime().toNanos();
    boolean timed = !cache.settings.loadTimeout().isZero() && thread.isPlain();
    long timeoutAt = timed ? readStart + cache.settings.loadTimeout().toNanos() : Clock.NEVER;

    for (var open = requests; !open.isEmpty(); open = Request.open(open)) {
      Map<Request<K, V>, Flight<V>> led = new LinkedHashMap<>();
      Map<Request<K, V>, Flight<V>> followed = new LinkedHashMap<>();
      for (Request<K, V> request : open) {
        var mine = new Flight<V>(thread, node.log().position(), readStart);
        Flight<V> flight = board(request, mine, readStart);
        (flight == mine ? led : followed).put(request, flight);
      }
      // Own loads first: a thread that waits must hold no lease that the other side needs.
      if (!led.isEmpty()) {
        lead(led, source, timeoutAt);
      }
      List<Request<K, V>> alone = new ArrayList<>();
      for (Map.Entry<Request<K, V>, Flight<V>> wait : followed.entrySet()) {
        boolean landed = await(wait.getValue(), thread, Math.min(giveUpAt, timeoutAt));
        if (!landed && node.clock().now() >= timeoutAt) {
          throw timedOut();
        }
        if (!landed || !follow(wait.getKey(), wait.getValue(), readStart)) {
          alone.add(wait.getKey());
        }
      }
      if (!alone.isEmpty()) {
        within(timeoutAt, alone, own -> filler.loadUnstored(own, source, Audience.nobody()));
      }
    }
  }

  /** Returns the flight for the request's key, which is {@code mine} if the caller is to lead. */
  private Flight<V> board(Request<K, V> request, Flight<V> mine, long readStart) {
    while (true) {
      Flight<V> other = flights.putIfAbsent(request.name, mine);
      if (other == null) {
        return mine;
      }
      if (request.seenFlight) {
        other.wanted = true;
        return other;
      }
      if (!isHung(other, readStart) && !isOvertaken(other, request.name, readStart)) {
        return other;
      }
      flights.remove(request.name, other);
      request.seenFlight = true;
    }
  }

  /** Left in place, a loader that never returns would hold up every later read of its key. */
  private boolean isHung(Flight<V> flight, long readStart) {
    return readStart - flight.since > cache.settings.maxLoadTime().toNanos();
  }

  /** A flight that a write has overtaken has lost its lease, and is not worth waiting for. */
  private boolean isOvertaken(Flight<V> flight, Key name, long readStart) {
    try {
      if (node.link().isTrusted(readStart)) {
        node.log().catchUp(readStart, cache.staleness);
      }
    } catch (StoreException e) {
      // Judge by what is known: waiting is always safe.
    }
    return node.log().writtenSince(name, flight.position, readStart);
  }

  private void lead(Map<Request<K, V>, Flight<V>> led, Source<K, V> source, long timeoutAt) {
    var followers = new Followers(led);
    try {
      within(timeoutAt, List.copyOf(led.keySet()), requests -> fly(requests, source, followers));
    } catch (OverloadedException e) {
      // It may never have taken off.
      led.keySet().forEach(request -> followers.land(request, new Flight.Abandoned<>()));
      throw e;
    }
  }

  private void fly(List<Request<K, V>> requests, Source<K, V> source, Followers followers) {
    try {
      // A start of its own, later than that of every read that may join.
      filler.fill(requests, source, node.clock().now(), followers);
    } catch (Throwable e) {
      // A failure is no stale value, so even those who could not use the value get it.
      Flight.Result<V> result =
          Failures.isInterruption(e) ? new Flight.Abandoned<>() : new Flight.Failed<>(e);
      requests.forEach(request -> followers.land(request, result));
      throw e;
    }
  }

  /** Runs the work here, or with a load timeout on a thread that the caller can walk away from. */
  private void within(
      long timeoutAt, List<Request<K, V>> requests, Consumer<List<Request<K, V>>> work) {
    if (timeoutAt == Clock.NEVER) {
      work.accept(requests);
      return;
    }
    List<Request<K, V>> theirs = requests.stream().map(Request::again).toList();
    var done = new CompletableFuture<List<Request<K, V>>>();
    Supplier<List<Request<K, V>>> task =
        () -> {
          work.accept(theirs);
          return theirs;
        };
    try {
      node.environment().execute(() -> Failures.complete(done, task));
    } catch (RejectedExecutionException e) {
      throw new OverloadedException(
          "Too many loads with a loadTimeout are waiting for a thread. The source is not keeping"
              + " up; give its own calls a timeout, so that abandoned loads end.");
    }
    if (!node.clock().await(done, timeoutAt - node.clock().now())) {
      throw timedOut();
    }
    Throwable failure = done.handle((unused, thrown) -> thrown).join();
    if (failure != null) {
      throw Failures.rethrow(failure);
    }
    for (int i = 0; i < requests.size(); i++) {
      requests.get(i).resolve(theirs.get(i).value, theirs.get(i).copy);
    }
  }

  /**
   * Waits for a flight. A loader waits only briefly for one that is itself waiting, since the two
   * may be waiting for each other.
   */
  private boolean await(Flight<V> flight, ReadingThread thread, long deadline) {
    long slice = thread.load == null ? Clock.NEVER : Filler.BRIEF_WAIT;
    thread.waiting = true;
    try {
      do {
        long left = deadline - node.clock().now();
        if (node.clock().await(flight.result, Math.min(left, slice))) {
          return true;
        }
      } while (node.clock().now() < deadline && !flight.leader.waiting);
      return false;
    } finally {
      thread.waiting = false;
    }
  }

  /** Takes what it may from a flight that has landed. Returns false if it must load alone. */
  private boolean follow(Request<K, V> request, Flight<V> flight, long readStart) {
    boolean joined = request.seenFlight;
    request.seenFlight = true;
    request.found = Found.UNKNOWN;
    Flight.Result<V> result = flight.result.join();
    if (result instanceof Flight.Failed<V> failed) {
      throw Failures.rethrow(failed.cause());
    }
    if (result instanceof Flight.Loaded<V> loaded && (joined || isCurrent(loaded, readStart))) {
      request.found = flight.found;
      // The leader may have looked long ago. A write that has reached its copy can be older than
      // the position of a value that this thread is loading, which would then never notice it.
      Copy<V> copy = loaded.copy();
      boolean traceable = copy != null && copy.isUntouched(node.log());
      return cache.handOut(request, loaded.frozen(), traceable ? copy : null);
    }
    return !(result instanceof Flight.Private);
  }

  private boolean isCurrent(Flight.Loaded<V> loaded, long readStart) {
    try {
      Copy<V> copy = loaded.copy();
      return copy != null
          && node.link().isTrusted(node.clock().now())
          && cache.isCurrent(copy, readStart, cache.reads.thread().load == null);
    } catch (StoreException e) {
      return false;
    }
  }

  private LoadTimeoutException timedOut() {
    return new LoadTimeoutException(
        "A load of cache '%s' took longer than its loadTimeout of %d ms."
            .formatted(cache.settings.name(), cache.settings.loadTimeout().toMillis()));
  }

  private final class Followers implements Audience<K, V> {
    private final Map<Key, Flight<V>> led = new HashMap<>();

    Followers(Map<Request<K, V>, Flight<V>> led) {
      led.forEach((request, flight) -> this.led.put(request.name, flight));
    }

    @Override
    public boolean wants(Request<K, V> request) {
      Flight<V> flight = led.get(request.name);
      return flight != null && flight.wanted;
    }

    @Override
    public void land(Request<K, V> request, Flight.Result<V> result) {
      Flight<V> flight = led.get(request.name);
      if (flight != null) {
        // Removed first, so that a follower that starts over cannot take it for a newer flight.
        flights.remove(request.name, flight);
        flight.found = request.found;
        flight.result.complete(result);
      }
    }
  }
}
