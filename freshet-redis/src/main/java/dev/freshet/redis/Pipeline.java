package dev.freshet.redis;

import dev.freshet.spi.StoreException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * All of a store's traffic with one server, combined on one connection.
 *
 * <p>Calls join a queue, and one thread at a time, the driver, sends whatever is queued as a batch.
 * A caller that finds no driver becomes it for one batch, so a lone thread pays for no hand-off. If
 * more has been queued by then, a thread of the store's own takes over until the queue is empty, so
 * no caller is kept working for others. That thread also does whatever a caller must not: connect,
 * which may block in a name lookup, and drive for a virtual thread, whose interrupt would close the
 * socket.
 *
 * <p>Callers have no timeouts of their own. When the server stalls, the watchdog fails the batch
 * and the queue together, so no call waits for more than one timeout.
 */
final class Pipeline {
  private static final int MAX_QUEUED = 1 << 17;

  /** Keeps the server's longest silence, and the wait of the next batch, short. */
  private static final int MAX_BATCH_KEYS = 1024;

  private final HostAndPort server;
  private final Access access;
  private final Threads threads;
  private final Runnable onNewEpoch;

  // Guarded by this.
  private final Queue<Call> queue = new ArrayDeque<>();
  private boolean hasDriver;
  private boolean closed;

  private volatile @Nullable WatchedSocket socket;
  private volatile @Nullable WatchedSocket stalled;

  // The driver owns these.
  private @Nullable Connection connection;
  private @Nullable ServerState lastAsPrimary;

  Pipeline(HostAndPort server, Access access, Threads threads, Runnable onNewEpoch) {
    this.server = server;
    this.access = access;
    this.threads = threads;
    this.onNewEpoch = onNewEpoch;
  }

  /** Sends each request and waits for its reply. */
  List<Reply> callEach(List<? extends Request> requests, long term) {
    List<Reply> replies = new ArrayList<>(requests.size());
    for (Request request : requests) {
      replies.add(Failures.await(sendFromHere(Call.inTerm(request, term))));
    }
    return replies;
  }

  /** Sends a call, on this thread if that is quicker. For a caller with nothing else to do. */
  CompletableFuture<Reply> sendFromHere(Call call) {
    if (enqueue(call)) {
      drive(!Threads.currentIsVirtual());
    }
    return call.reply();
  }

  /** Sends a call without blocking. */
  CompletableFuture<Reply> send(Call call) {
    if (enqueue(call)) {
      drive(false);
    }
    return call.reply();
  }

  /** The watchdog's look. */
  void tick() {
    WatchedSocket current = socket;
    if (current != null && current.tickAndCheckStalled()) {
      stalled = current;
      // The queue goes first, or the driver would start on it with a new connection.
      fail(takeAll(), Failures.timedOut(server, access.timeout()));
      current.abort();
    }
  }

  void close() {
    WatchedSocket current;
    synchronized (this) {
      closed = true;
      current = socket;
    }
    fail(takeAll(), retired());
    if (current != null) {
      current.abort();
    }
  }

  /** Returns whether this thread has become the driver. */
  private boolean enqueue(Call call) {
    StoreException refusal;
    synchronized (this) {
      if (!closed && queue.size() < MAX_QUEUED) {
        queue.add(call);
        boolean hadDriver = hasDriver;
        hasDriver = true;
        return !hadDriver;
      }
      refusal =
          closed
              ? retired()
              : Failures.passing(MAX_QUEUED + " requests already wait for " + Failures.at(server));
    }
    call.reply().completeExceptionally(refusal);
    return false;
  }

  private void drive(boolean firstBatchHere) {
    try {
      if (firstBatchHere && isConnected()) {
        sendBatch();
      }
    } finally {
      if (keepDriving()) {
        handOver();
      }
    }
  }

  private void handOver() {
    try {
      threads.drive(this::driveUntilIdle);
    } catch (OutOfMemoryError noThread) {
      do {
        fail(takeAll(), Failures.lost(server, noThread));
      } while (keepDriving());
    }
  }

  private void driveUntilIdle() {
    do {
      if (isConnected() || (hasQueued() && connect())) {
        sendBatch();
      }
    } while (keepDriving());
  }

  private synchronized boolean keepDriving() {
    hasDriver = !queue.isEmpty();
    return hasDriver;
  }

  private synchronized boolean hasQueued() {
    return !queue.isEmpty();
  }

  private boolean isConnected() {
    try {
      if (connection != null) {
        connection.checkIfIdleFor(access.trustIdle());
      }
    } catch (IOException | RuntimeException | Error e) {
      // No call was sent, so the queue can go on a new connection.
      disconnect();
    }
    return connection != null;
  }

  private boolean connect() {
    try {
      WatchedSocket fresh = new WatchedSocket();
      synchronized (this) {
        if (closed) {
          throw retired();
        }
        socket = fresh;
      }
      Connection opened = new Connection(server, access, fresh);
      noteEpoch(opened.state());
      connection = opened;
      return true;
    } catch (IOException | RuntimeException | Error e) {
      fail(takeAll(), disconnect(e, Failures.cannotConnect(server, e)));
      return false;
    }
  }

  private void sendBatch() {
    List<Call> calls = takeBatch();
    Connection open = connection;
    if (calls.isEmpty() || open == null) {
      return;
    }
    try {
      Batch batch = new Batch(calls, open);
      ServerState after = batch.exchange();
      noteEpoch(after);
      if (access.holdsData() && !after.isPrimary() && !after.inCluster()) {
        // The name may lead to the new primary by now.
        disconnect();
      }
      batch.deliver(after, this::enqueue);
    } catch (IOException | RuntimeException | Error e) {
      // Whatever it was, replies may be left unread, and other threads are waiting.
      fail(calls, disconnect(e, Failures.lost(server, e)));
    }
  }

  private void noteEpoch(ServerState state) {
    if (state.isPrimary()) {
      if (lastAsPrimary != null && lastAsPrimary.epoch() != state.epoch()) {
        onNewEpoch.run();
      }
      lastAsPrimary = state;
    }
  }

  /** Returns the best account of why. */
  @SuppressWarnings("ReferenceEquality") // Sockets have identity.
  private StoreException disconnect(Throwable cause, StoreException otherwise) {
    boolean timedOut = stalled != null && stalled == socket;
    disconnect();
    if (cause instanceof StoreException known) {
      return known;
    }
    return timedOut ? Failures.timedOut(server, access.timeout()) : otherwise;
  }

  private void disconnect() {
    WatchedSocket current = socket;
    connection = null;
    socket = null;
    if (current != null) {
      current.abort();
    }
  }

  private synchronized List<Call> takeBatch() {
    List<Call> calls = new ArrayList<>(Math.min(queue.size(), MAX_BATCH_KEYS));
    for (int keys = 0; keys < MAX_BATCH_KEYS && !queue.isEmpty(); ) {
      Call call = queue.remove();
      calls.add(call);
      keys += call.request().keys().size();
    }
    return calls;
  }

  private synchronized List<Call> takeAll() {
    List<Call> calls = List.copyOf(queue);
    queue.clear();
    return calls;
  }

  private StoreException retired() {
    return Failures.passing("The connection to " + Failures.at(server) + " is closed");
  }

  private static void fail(List<Call> calls, StoreException failure) {
    calls.forEach(call -> call.reply().completeExceptionally(failure));
  }
}
