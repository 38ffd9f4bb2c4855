package dev.freshet.internal.read;

import dev.freshet.error.OverloadedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One cache's asynchronous reads. Those that wait at the same time are looked up together, by one
 * thread and in one step, and only a miss gets a thread of its own.
 */
public final class AsyncReads<K, V> {
  private static final int MAX_WAITING = 10_000;
  private static final int MAX_TOGETHER = 500;

  private record Read<K, V>(
      Request<K, V> request, Source<K, V> source, CompletableFuture<@Nullable V> future) {}

  private final Reader<K, V> reader;
  private final @Nullable Source<K, V> own;
  private final Executor executor;
  private final boolean combines;
  private final Queue<Read<K, V>> waiting = new ConcurrentLinkedQueue<>();
  private final Queue<Read<K, V>> hits = new ConcurrentLinkedQueue<>();
  private final AtomicInteger held = new AtomicInteger();
  private final AtomicBoolean summoned = new AtomicBoolean();

  /**
   * Reads through a reader whose own loader is given, if it has one.
   *
   * @param combines false for an application's executor, which may carry each caller's context to
   *     its task: a read must then not start from another's
   */
  public AsyncReads(
      Reader<K, V> reader, @Nullable Source<K, V> own, Executor executor, boolean combines) {
    this.reader = reader;
    this.own = own;
    this.executor = executor;
    this.combines = combines;
  }

  public CompletableFuture<@Nullable V> get(K key, Source<K, V> source) {
    if (!combines || !reader.cache.reads.canChangeThread()) {
      return run(() -> reader.get(key, source, own));
    }
    reader.cache.node.requireOpen();
    var future = new CompletableFuture<@Nullable V>();
    try {
      var read = new Read<>(reader.cache.request(key), source, future);
      if (held.incrementAndGet() > MAX_WAITING) {
        held.decrementAndGet();
        throw overloaded();
      }
      waiting.add(read);
      if (!summon()) {
        refuseAll();
      }
    } catch (RuntimeException e) {
      future.completeExceptionally(e);
    }
    return future;
  }

  /** Runs a read by itself: here, if it would mean something else on another thread. */
  public <T extends @Nullable Object> CompletableFuture<T> run(Supplier<T> read) {
    reader.cache.node.requireOpen();
    var future = new CompletableFuture<T>();
    if (reader.cache.reads.canChangeThread()) {
      start(future, read);
    } else {
      Failures.complete(future, read);
    }
    return future;
  }

  private <T extends @Nullable Object> void start(CompletableFuture<T> future, Supplier<T> read) {
    try {
      executor.execute(() -> Failures.complete(future, read));
    } catch (RejectedExecutionException | OutOfMemoryError noThread) {
      future.completeExceptionally(overloaded());
    }
  }

  /** Returns whether a thread is on its way. */
  private boolean summon() {
    try {
      if (!summoned.get() && summoned.compareAndSet(false, true)) {
        executor.execute(this::work);
      }
      return true;
    } catch (RejectedExecutionException | OutOfMemoryError noThread) {
      summoned.set(false);
      return false;
    }
  }

  private void refuseAll() {
    for (Read<K, V> read = waiting.poll(); read != null; read = waiting.poll()) {
      held.decrementAndGet();
      read.future.completeExceptionally(overloaded());
    }
  }

  private void work() {
    summoned.set(false);
    do {
      lookUpSome();
      for (Read<K, V> hit = hits.poll(); hit != null; hit = hits.poll()) {
        // The future's callbacks run here, and may well wait for one of the others.
        if (!hits.isEmpty() || !waiting.isEmpty()) {
          summon();
        }
        held.decrementAndGet();
        hit.future.complete(hit.request.value);
      }
    } while (!waiting.isEmpty());
  }

  private void lookUpSome() {
    List<Read<K, V>> reads = new ArrayList<>();
    List<Request<K, V>> requests = new ArrayList<>();
    for (Read<K, V> read = waiting.poll(); read != null; ) {
      reads.add(read);
      requests.add(read.request);
      read = reads.size() < MAX_TOGETHER ? waiting.poll() : null;
    }
    try {
      reader.findEach(requests, own);
    } catch (RuntimeException | Error e) {
      // Such as a key's tags that threw. The read whose fault it is meets it again by itself.
    }
    for (Read<K, V> read : reads) {
      if (read.request.done) {
        hits.add(read);
      } else {
        held.decrementAndGet();
        start(read.future, () -> reader.get(read.request.key, read.source, own));
      }
    }
  }

  private static OverloadedException overloaded() {
    return new OverloadedException(
        "Too many asynchronous reads are waiting for a thread. Start fewer at once, use"
            + " getAllAsync, or give Freshet.builder() a larger executor.");
  }
}
