package dev.freshet.redis;

import dev.freshet.spi.StoreException;
import java.io.IOException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/** One server as its {@link Pipeline} reaches it: a connection at a time, and its last epoch. */
final class Endpoint {
  private final HostAndPort address;
  private final Access access;
  private final Runnable onNewEpoch;

  /** That of the latest connection, which may still be opening. */
  private volatile @Nullable WatchedSocket socket;

  /** Belongs to the pipeline's sender. */
  private @Nullable Connection connection;

  // Guarded by this.
  private @Nullable ServerState lastAsPrimary;
  private boolean closed;

  Endpoint(HostAndPort address, Access access, Runnable onNewEpoch) {
    this.address = address;
    this.access = access;
    this.onNewEpoch = onNewEpoch;
  }

  /**
   * Returns the open connection, if there is one.
   *
   * @param isAlone whether no answers are awaited, so that an idle connection can be checked
   */
  @Nullable Connection connection(boolean isAlone) {
    Connection last = connection;
    if (last == null || !last.isOpen()) {
      return null;
    }
    try {
      if (isAlone) {
        last.checkIfIdleFor(access.trustIdle());
      }
      return last;
    } catch (IOException | RuntimeException | Error e) {
      // No call was sent, so the queue can go on a new connection.
      last.socket.abort();
      return null;
    }
  }

  Connection connect() {
    WatchedSocket fresh = new WatchedSocket();
    try {
      synchronized (this) {
        if (closed) {
          throw retired();
        }
        socket = fresh;
      }
      Connection opened = new Connection(address, access, fresh);
      noteEpoch(opened.state());
      connection = opened;
      return opened;
    } catch (IOException | RuntimeException | Error e) {
      throw abort(fresh, e, Failures::cannotConnect);
    }
  }

  /** Takes note of what the server said of itself after a batch. */
  void heard(Connection on, ServerState state) {
    noteEpoch(state);
    if (access.holdsData() && !state.isPrimary() && !state.inCluster()) {
      // The name may lead to the new primary by now.
      on.socket.abort();
    }
  }

  /** Ends a connection that has failed, and returns the best account of why. */
  StoreException lost(Connection failed, Throwable cause) {
    return abort(failed.socket, cause, Failures::lost);
  }

  /** Ends the connection, whatever state it is in. */
  StoreException drop() {
    WatchedSocket current = socket;
    if (current != null) {
      current.abort();
    }
    return Failures.passing("A thread failed while it used the connection to " + this);
  }

  /** The watchdog's look. It ends a stalled connection, after telling the listener. */
  void tick(Consumer<StoreException> onStall) {
    WatchedSocket current = socket;
    if (current != null && current.tickAndCheckStalled()) {
      onStall.accept(Failures.timedOut(address, access.timeout()));
      current.abort();
    }
  }

  synchronized void close() {
    closed = true;
    drop();
  }

  StoreException retired() {
    return Failures.passing("The connection to " + this + " is closed");
  }

  private synchronized void noteEpoch(ServerState state) {
    if (state.isPrimary()) {
      if (lastAsPrimary != null && lastAsPrimary.epoch() != state.epoch()) {
        onNewEpoch.run();
      }
      lastAsPrimary = state;
    }
  }

  private StoreException abort(
      WatchedSocket failed,
      Throwable cause,
      BiFunction<HostAndPort, Throwable, StoreException> otherwise) {
    failed.abort();
    if (cause instanceof StoreException known) {
      return known;
    }
    return failed.hasStalled()
        ? Failures.timedOut(address, access.timeout())
        : otherwise.apply(address, cause);
  }

  @Override
  public String toString() {
    return Failures.at(address);
  }
}
