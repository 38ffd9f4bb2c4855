package dev.freshet.redis;

import dev.freshet.spi.StoreException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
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
  private @Nullable Shift broken;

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
      shift.run(true);
    }
  }

  /** Sends a call without blocking. */
  void send(Call call) {
    Shift shift = enqueue(List.of(call));
    if (shift != null) {
      shift.handOver();
    }
  }

  /** The watchdog's look. */
  void tick() {
    for (Shift shift = takeBroken(); shift != null; shift = takeBroken()) {
      shift.rescue();
    }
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
        if (hasSender || !mayGo(early)) {
          return null;
        }
        Shift shift = new Shift();
        shift.takeUpRoles(early);
        return shift;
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
  private boolean mayGo(long within) {
    return !queue.isEmpty()
        && (unanswered.isEmpty()
            || (unanswered.size() < MAX_UNANSWERED
                && System.nanoTime() + within - lastSentAt >= SPACING_NANOS));
  }

  private synchronized void takeBatch(List<Call> calls) {
    for (int keys = 0; keys < MAX_BATCH_KEYS && !queue.isEmpty(); ) {
      calls.add(queue.element());
      keys += queue.remove().request().keys().size();
    }
  }

  private synchronized @Nullable Shift takeBroken() {
    Shift shift = broken;
    broken = shift == null ? null : shift.nextBroken;
    return shift;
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

    // Calls that only this shift knows of.
    private List<Call> leaving = List.of();
    private List<Call> arriving = List.of();
    private @Nullable Batch answered;

    private @Nullable Shift nextBroken;

    /** Runs a caller's part, or an own thread's. */
    void run(boolean isCaller) {
      boolean ended = false;
      try {
        if (isCaller) {
          doOneBatch();
        } else {
          doAllThereIs();
        }
        ended = true;
      } finally {
        // With no stack or memory left, this is all that can be done. The watchdog does the rest.
        if (!ended) {
          synchronized (Pipeline.this) {
            nextBroken = broken;
            broken = this;
          }
        }
      }
    }

    private void doOneBatch() {
      Connection connection = Threads.currentIsVirtual() ? null : server.connection(isAlone);
      if (connection != null) {
        send(connection);
        if (!sends) {
          receive();
        }
      }
      handOver();
      deliver();
    }

    private void doAllThereIs() {
      while (sends || awaited != null) {
        Connection connection = sends ? server.connection(isAlone) : null;
        if (connection != null) {
          send(connection);
        }
        // After the send, so that the server works while the callers are woken.
        deliver();
        if (connection == null && awaited == null) {
          connectAndSend();
        } else if (connection == null || !sends) {
          // Batches on a lost connection fail here, rather than wait for the next to open.
          receive();
        }
      }
      deliver();
    }

    /** Gives this shift's roles, if any, to a thread of the store's own. */
    void handOver() {
      if (sends || awaited != null) {
        Shift next = new Shift();
        next.sends = sends;
        next.isAlone = isAlone;
        next.notBefore = notBefore;
        next.awaited = awaited;
        threads.drive(() -> next.run(false));
        sends = false;
        awaited = null;
      }
    }

    /** Ends a shift that an error cut short, on a connection that may be mid-command. */
    void rescue() {
      StoreException failure = server.drop();
      fail(leaving, failure);
      fail(arriving, failure);
      synchronized (Pipeline.this) {
        takeUpRoles(0);
      }
      handOver();
    }

    private void connectAndSend() {
      try {
        send(server.connect());
      } catch (StoreException e) {
        fail(takeAll(), e);
        synchronized (Pipeline.this) {
          takeUpRoles(0);
        }
      }
    }

    private void send(Connection connection) {
      if (!isAlone) {
        Threads.sleep(notBefore - System.nanoTime());
      }
      leaving = new ArrayList<>();
      takeBatch(leaving);
      Batch batch = null;
      try {
        connection.socket.beginBatch(isAlone);
        batch = leaving.isEmpty() ? null : Batch.send(leaving, connection);
      } catch (IOException | RuntimeException | Error e) {
        fail(leaving, server.lost(connection, e));
      }
      synchronized (Pipeline.this) {
        if (batch != null) {
          unanswered.add(batch);
          lastSentAt = batch.sentAt;
        }
        leaving = List.of();
        takeUpRoles(0);
      }
    }

    private void receive() {
      Batch batch = awaited;
      if (batch == null) {
        return;
      }
      arriving = batch.calls;
      try {
        server.heard(batch.connection, batch.receive());
        answered = batch;
      } catch (IOException | RuntimeException | Error e) {
        // Whatever it was, replies may be left unread, and other threads are waiting.
        fail(arriving, server.lost(batch.connection, e));
      }
      synchronized (Pipeline.this) {
        unanswered.remove();
        // It creeps up, so that a longer route is noticed.
        quickestAnswer = Math.min(System.nanoTime() - batch.sentAt, quickestAnswer + 1_000);
        takeUpRoles(0);
      }
    }

    private void deliver() {
      Batch batch = answered;
      answered = null;
      if (batch != null) {
        batch.deliver(Pipeline.this::send);
      }
    }

    /** Lays down its roles, and takes up those that are needed. Call it under the lock. */
    private void takeUpRoles(long early) {
      boolean othersSend = hasSender && !sends;
      boolean othersReceive = hasReceiver && awaited == null;
      boolean willSend = !othersSend && mayGo(early);
      Batch oldest = unanswered.peek();
      sends = willSend;
      awaited = othersReceive ? null : oldest;
      hasSender = othersSend || willSend;
      hasReceiver = othersReceive || oldest != null;
      isAlone = oldest == null;
      notBefore = lastSentAt + SPACING_NANOS;
    }
  }
}
