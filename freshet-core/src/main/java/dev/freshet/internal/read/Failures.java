package dev.freshet.internal.read;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lets what a user's code threw reach the caller as itself. */
public final class Failures {
  private Failures() {}

  /** Throws the failure, checked or not. The return type lets callers write {@code throw}. */
  public static RuntimeException rethrow(Throwable failure) {
    return Failures.<RuntimeException>unchecked(failure);
  }

  /** Completes the future with the task's result, or with what it threw, unwrapped. */
  public static <T extends @Nullable Object> void complete(
      CompletableFuture<T> future, Supplier<T> task) {
    try {
      future.complete(task.get());
    } catch (Throwable e) {
      future.completeExceptionally(e);
    }
  }

  /** Whether the failure is this thread's being told to stop, rather than the load's own. */
  static boolean isInterruption(Throwable failure) {
    return failure instanceof InterruptedException || Thread.currentThread().isInterrupted();
  }

  @SuppressWarnings("unchecked") // The point: X is erased, so nothing checks the cast.
  private static <X extends Throwable> RuntimeException unchecked(Throwable failure) throws X {
    throw (X) failure;
  }
}
