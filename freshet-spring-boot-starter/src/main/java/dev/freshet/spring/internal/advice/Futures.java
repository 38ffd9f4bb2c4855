package dev.freshet.spring.internal.advice;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.Integration;
import dev.freshet.internal.read.Failures;
import dev.freshet.internal.write.Targets;
import dev.freshet.spi.Session;
import dev.freshet.spring.internal.cache.Platform;
import dev.freshet.spring.internal.cache.TypedCache;
import dev.freshet.spring.internal.persistence.SpringTransactions;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Methods whose value comes later. A near hit is complete at once. Any other read runs on one of
 * Freshet's threads, which holds the lease while it waits for the method's future.
 */
final class Futures {
  /** A loader gives its lease and its thread back after this long, and the future goes on alone. */
  private static final Duration LONGEST_LOAD = Duration.ofSeconds(30);

  /** A write keeps its marks for as long as the core will renew them. */
  private static final Duration LONGEST_WRITE = Duration.ofHours(1);

  private static final class StillRunning extends RuntimeException {
    StillRunning() {
      super(
          "The method's future is still running, and its value will not be cached.",
          null,
          false,
          false);
    }
  }

  /** Starts the method. */
  interface Start extends Supplier<CompletableFuture<@Nullable Object>> {}

  /** Is given a write's closing, to run once whatever the method did is committed or in doubt. */
  interface AfterCommit extends Consumer<Consumer<Session.Outcome>> {
    AfterCommit NOW = close -> close.accept(Session.Outcome.COMMITTED);
  }

  private Futures() {}

  static CompletableFuture<@Nullable Object> run(Plan plan, Call call) {
    Start start = () -> future(call.proceed(), call);
    List<Plan.Read> places = plan.reads(call);
    return places.isEmpty()
        ? uncached(plan, call, start, AfterCommit.NOW)
        : read(plan, call, places, start);
  }

  @SuppressWarnings("unchecked") // Its value is only passed on.
  private static CompletableFuture<@Nullable Object> future(@Nullable Object returned, Call call) {
    if (returned == null) {
      throw new IllegalStateException(
          call.invocation().getMethod()
              + " returned null. Return a future that completes with null.");
    }
    return ((CompletionStage<@Nullable Object>) returned).toCompletableFuture();
  }

  static CompletableFuture<@Nullable Object> read(
      Plan plan, Call call, List<Plan.Read> places, Start start) {
    Object hit = plan.nearHit(places);
    if (hit != TypedCache.MISS) {
      return CompletableFuture.completedFuture(hit);
    }
    var result = new CompletableFuture<@Nullable Object>();
    Runnable read = () -> readBlocking(plan, call, places, start, result);
    Integration hooks = plan.platform.hooks();
    if (hooks.isInLoader()) {
      read.run(); // Here, so that it becomes a dependency of the value being loaded.
      return result;
    }
    try {
      if (hooks.canChangeThread() && !SpringTransactions.isActive()) {
        plan.platform.offload().execute(read);
        return result;
      }
    } catch (RejectedExecutionException e) {
      // Queueing could deadlock: the threads may all be waiting for this very future.
    }
    return uncached(plan, call, start, AfterCommit.NOW);
  }

  private static void readBlocking(
      Plan plan,
      Call call,
      List<Plan.Read> places,
      Start start,
      CompletableFuture<@Nullable Object> result) {
    var own = new AtomicReference<@Nullable CompletableFuture<@Nullable Object>>();
    Duration patience = plan.writes.isEmpty() ? LONGEST_LOAD : LONGEST_WRITE;
    Supplier<@Nullable Object> method =
        () -> {
          CompletableFuture<@Nullable Object> future = start.get();
          own.set(future);
          return await(future, patience);
        };
    try {
      try {
        result.complete(plan.complete(call, places, method));
      } catch (StillRunning e) {
        // Another call's future may have begun before a write that this one has to see.
        forward(Objects.requireNonNullElseGet(own.get(), start), result);
      }
    } catch (Throwable e) {
      result.completeExceptionally(e);
    }
  }

  private static @Nullable Object await(
      CompletableFuture<@Nullable Object> future, Duration patience) {
    try {
      return future.get(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw Failures.rethrow(requireNonNullElse(e.getCause(), e));
    } catch (TimeoutException e) {
      throw new StillRunning();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StillRunning();
    }
  }

  /** Starts the method on this thread, with its evictions open until its future completes. */
  static CompletableFuture<@Nullable Object> uncached(
      Plan plan, Call call, Start start, AfterCommit afterCommit) {
    if (plan.writes.isEmpty()) {
      return start.get();
    }
    Platform platform = plan.platform;
    var change = new Change(plan, call);
    Targets targets = change.beforeFuture();
    Session.Commit commit = platform.hooks().open(targets);
    CompletableFuture<@Nullable Object> running;
    try {
      running = start.get();
      if (SpringTransactions.isActive() || !platform.hooks().canChangeThread()) {
        platform.transactions().invalidate(targets);
      }
    } catch (Throwable e) {
      commit.finish(Session.Outcome.UNKNOWN);
      throw e;
    }
    var result = new CompletableFuture<@Nullable Object>();
    Runnable close =
        () ->
            Failures.complete(
                result,
                () -> {
                  boolean failed = running.isCompletedExceptionally();
                  afterCommit.accept(
                      outcome -> {
                        commit.finish(failed ? Session.Outcome.UNKNOWN : outcome);
                        if (!failed) {
                          change.settle(running.join());
                        }
                      });
                  return await(running, Duration.ZERO);
                });
    if (running.isDone()) {
      close.run();
    } else {
      var unused = running.whenComplete((value, failure) -> platform.offloadOrRun(close));
      var unusedToo = result.whenComplete((value, failure) -> running.cancel(true));
    }
    return result;
  }

  private static void forward(
      CompletableFuture<@Nullable Object> from, CompletableFuture<@Nullable Object> to) {
    var unused =
        from.handle(
            (value, failure) ->
                failure == null ? to.complete(value) : to.completeExceptionally(failure));
  }
}
