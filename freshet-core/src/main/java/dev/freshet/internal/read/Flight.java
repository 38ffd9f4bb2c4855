package dev.freshet.internal.read;

import dev.freshet.internal.value.Frozen;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One thread's attempt at a key, which the node's other readers of that key wait for. */
final class Flight<V> {
  sealed interface Result<V> {}

  /**
   * The value.
   *
   * @param frozen null if the row is absent
   * @param copy null if the value is not in the store
   */
  record Loaded<V>(@Nullable Frozen<V> frozen, @Nullable Copy<V> copy) implements Result<V> {}

  record Failed<V>(Throwable cause) implements Result<V> {}

  /** The value cannot be copied, or is not for other threads' eyes: each must load its own. */
  record Private<V>() implements Result<V> {}

  /** The leader gave up for reasons of its own, so another should take over. */
  record Abandoned<V>() implements Result<V> {}

  final CompletableFuture<Result<V>> result = new CompletableFuture<>();
  final ReadingThread leader;

  /** The node's position in the log when the flight began. */
  final long position;

  /** When the read that leads it began. */
  final long since;

  /** Whether anyone could use the value, which is otherwise not worth copying. */
  volatile boolean wanted;

  /** What the leader last found in the store, for its followers' statistics. */
  Request.Found found = Request.Found.UNKNOWN;

  Flight(ReadingThread leader, long position, long since) {
    this.leader = leader;
    this.position = position;
    this.since = since;
  }
}
