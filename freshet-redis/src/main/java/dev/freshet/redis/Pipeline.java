package dev.freshet.redis;

import dev.freshet.spi.StoreException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * All of a store's traffic with one server, combined on one connection.
 *
 * <p>Calls join a queue. One thread at a time, the sender, writes whatever is queued as a batch,
 * and one, the receiver, reads the answers. A caller that finds the pipeline idle is both for one
 * batch, so a lone thread pays for no hand-off. Any further work goes to a thread of the store's
 * own, so no caller is kept working for others. That thread also does whatever a caller must not:
 * connect, which may block in a name lookup, and do I/O for a virtual thread, whose interrupt would
 * close the socket.
 *
 * <p>The next batch goes when the last is answered, or with the first call after a short spacing.
 * If the server is too far to answer within that, the first call waits out the spacing and then
 * sends, so that no call takes two round trips.
 *
 * <p>Callers have no timeouts of their own. When the server stalls, the watchdog fails the batches
 * and the queue together, so no call waits for more than one timeout.
 */
final class Pipeline {
  static final int MAX_UNANSWERED = 32;

  private static final int MAX_QUEUED = 1 << 17;

  /** Keeps the server's longest silence, and the wait of the next batch, short. */
  private static final int MAX_BATCH_KEYS = 1024;

  /** The least time between batches while one is unanswered, so that they stay worth sending. */
  private static final long SPACING_NANOS = 150_000;

  private final Endpoint server;
  private final Threads threads;

  // Guarded by this.
  private final Queue<Call> queue = new ArrayDeque<>();
  private final Queue<Batch> unanswered = new ArrayDeque<>();
  private boolean hasSender;
  private boolean hasReceiver;
  private long lastSentAt;
  private long quickestAnswer;
  private boolean closed;

  Pipeline(Endpoint server, Threads threads) {
    this.server = server;
    this.threads = threads;
  }

  /** Sends the requests together, and waits for their replies. */
  List<Reply> callAll(List<? extends Request> requests, long term) {
    List<Call> calls = new ArrayList<>(requests.size());
    for (Request request : requests) {
      calls.add(Call.inTerm(request, term));
    }
    sendFromHere(calls);
    Reply[] replies = new Reply[calls.size()];
    // The last first, so that this thread is woken once.
    for (int i = replies.length - 1; i >= 0; i--) {
      replies[i] = Failures.await(calls.get(i).reply());
    }
    return Arrays.asList(replies);
  }

  /** Sends calls in order, on this thread if that is quicker. For a caller that will only wait. */
  void sendFromHere(List<Call> calls) {
    Shift shift = enqueue(calls);
    if (shift != null) {
      shift.startHere();
    }
  }

  /** Sends a call without blocking. */
  CompletableFuture<Reply> send(Call call) {
    Shift shift = enqueue(List.of(call));
    if (shift != null) {
      shift.handOver();
    }
    return call.reply();
  }

  /** The watchdog's look. */
  void tick() {
    // The queue goes first, or the next sender would start on it with a new connection.
    server.tick(timedOut -> fail(takeAll(), timedOut));
  }

  void close() {
    synchronized (this) {
      closed = true;
    }
    fail(takeAll(), server.retired());
    server.close();
  }

  /** Returns work for this thread, if the calls can go now. */
  private @Nullable Shift enqueue(List<Call> calls) {
    StoreException refusal;
    synchronized (this) {
      if (!closed && queue.size() < MAX_QUEUED) {
        calls.forEach(queue::add);
        long early = quickestAnswer > SPACING_NANOS ? SPACING_NANOS : 0;
        return needsSender(early) ? new Shift(early) : null;
      }
      refusal =
          closed
              ? server.retired()
              : Failures.passing(MAX_QUEUED + " requests already wait for " + server);
    }
    fail(calls, refusal);
    return null;
  }

  /** Whether a batch may go now, or in this many nanoseconds. */
  private boolean needsSender(long within) {
    return !hasSender
        && !queue.isEmpty()
        && (unanswered.isEmpty()
            || (unanswered.size() < MAX_UNANSWERED
                && System.nanoTime() + within - lastSentAt >= SPACING_NANOS));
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

  private static void fail(List<Call> calls, StoreException failure) {
    calls.forEach(call -> call.reply().completeExceptionally(failure));
  }

  /** One thread's work, as the sender, the receiver or both. It lasts while either is needed. */
  private final class Shift {
    private boolean sends;
    private boolean isAlone;
    private long notBefore;

    /** The oldest unanswered batch, if this is the receiver. */
    private @Nullable Batch awaited;

    Shift(long early) {
      takeUpRoles(early);
    }

    void startHere() {
      Connection connection = Threads.currentIsVirtual() ? null : server.connection(isAlone);
      Batch answered = null;
      if (connection != null) {
        send(connection);
        answered = sends ? null : receive();
      }
      if (isNeeded()) {
        handOver();
      }
      deliver(answered);
    }

    void handOver() {
      threads.drive(this::finish);
    }

    private void finish() {
      Batch answered = null;
      while (isNeeded()) {
        if (sends) {
          connectAndSend();
        }
        // After the send, so that the server works while the callers are woken.
        deliver(answered);
        answered = sends ? null : receive();
      }
      deliver(answered);
    }

    private void connectAndSend() {
      Connection connection = server.connection(isAlone);
      try {
        send(connection != null ? connection : server.connect());
      } catch (StoreException e) {
        fail(takeAll(), e);
        takeUpRoles(0);
      }
    }

    private void send(Connection connection) {
      if (!isAlone) {
        Threads.sleep(notBefore - System.nanoTime());
      }
      List<Call> calls = takeBatch();
      Batch batch = null;
      try {
        connection.socket.beginBatch(isAlone);
        batch = calls.isEmpty() ? null : Batch.send(calls, connection);
      } catch (IOException | RuntimeException | Error e) {
        fail(calls, server.lost(connection, e));
      }
      synchronized (Pipeline.this) {
        if (batch != null) {
          unanswered.add(batch);
          lastSentAt = batch.sentAt;
        }
        takeUpRoles(0);
      }
    }

    /** Returns the batch that was answered, if any. */
    private @Nullable Batch receive() {
      Batch batch = awaited;
      if (batch == null) {
        return null;
      }
      try {
        server.heard(batch.connection, batch.receive());
        return batch;
      } catch (IOException | RuntimeException | Error e) {
        // Whatever it was, replies may be left unread, and other threads are waiting.
        fail(batch.calls, server.lost(batch.connection, e));
        return null;
      } finally {
        synchronized (Pipeline.this) {
          unanswered.remove();
          long took = System.nanoTime() - batch.sentAt;
          // It creeps up, so that a longer route is noticed.
          quickestAnswer = Math.min(took, quickestAnswer + 1_000);
          takeUpRoles(0);
        }
      }
    }

    private void deliver(@Nullable Batch answered) {
      if (answered != null) {
        answered.deliver(Pipeline.this::send);
      }
    }

    private void takeUpRoles(long early) {
      synchronized (Pipeline.this) {
        hasSender &= !sends;
        hasReceiver &= awaited == null;
        sends = needsSender(early);
        notBefore = lastSentAt + SPACING_NANOS;
        awaited = hasReceiver ? null : unanswered.peek();
        hasSender |= sends;
        hasReceiver |= awaited != null;
        isAlone = unanswered.isEmpty();
      }
    }

    private boolean isNeeded() {
      return sends || awaited != null;
    }
  }
}
