package dev.freshet.behind;

import static dev.freshet.internal.read.Settings.requireDuration;

import java.time.Duration;

/**
 * How a write-behind cache or a counter queues its writes. Every option has a default, and none of
 * the defaults loses an acknowledged write. Not thread-safe; the values are copied when used.
 */
public final class QueueOptions {
  private static final int LARGEST_BATCH = 5_000;

  /** The options as they were when a cache or counter was built. */
  public record Values(
      int batchSize,
      Duration maxDelay,
      int capacity,
      Duration waitForRoom,
      int attempts,
      Duration flushTimeout,
      Duration longestPause,
      int replicas,
      boolean fsync,
      boolean acceptLoss,
      boolean staleReadsInOutage,
      boolean ignoreTransactions) {}

  private int batchSize = 500;
  private Duration maxDelay = Duration.ofSeconds(1);
  private int capacity = 100_000;
  private Duration waitForRoom = Duration.ofSeconds(5);
  private int attempts = 6;
  private Duration flushTimeout = Duration.ofSeconds(30);
  private Duration longestPause = Duration.ofMinutes(5);
  private int replicas;
  private boolean fsync;
  private boolean acceptLoss;
  private boolean staleReadsInOutage;
  private boolean ignoreTransactions;

  /** Starts from the defaults. */
  public QueueOptions() {}

  /**
   * The most keys in a batch. 500 by default. A full batch need not wait for {@link #maxDelay}. But
   * after each round, full batches gather for nine times as long as it took, so that more updates
   * merge, unless the queue is half full or {@code maxDelay} has passed.
   */
  public QueueOptions batchSize(int keys) {
    this.batchSize = requireCount(keys, LARGEST_BATCH, "batchSize");
    return this;
  }

  /** How long a write waits for its batch to fill. 1 second by default. */
  public QueueOptions maxDelay(Duration delay) {
    this.maxDelay = requireDuration(delay, "maxDelay");
    return this;
  }

  /** How many keys may be queued, dead letters included. 100,000 by default. */
  public QueueOptions capacity(int keys) {
    this.capacity = requireCount(keys, Integer.MAX_VALUE, "capacity");
    return this;
  }

  /** How long a write waits for a full queue before it is refused. 5 seconds by default. */
  public QueueOptions waitForRoom(Duration wait) {
    this.waitForRoom = requireDuration(wait, "waitForRoom");
    return this;
  }

  /** How often the database may reject a row before it is a dead letter. 6 by default. */
  public QueueOptions attempts(int attempts) {
    this.attempts = requireCount(attempts, 10_000, "attempts");
    return this;
  }

  /** How long a flush, or closing the node, waits for the database. 30 seconds by default. */
  public QueueOptions flushTimeout(Duration timeout) {
    this.flushTimeout = requireDuration(timeout, "flushTimeout");
    return this;
  }

  /**
   * For a writer that is no {@link FencedWriter}: how long a flusher that was given up for lost may
   * still write to the database. Its keys are written again until then. 5 minutes by default.
   */
  public QueueOptions longestPause(Duration pause) {
    this.longestPause = requireDuration(pause, "longestPause");
    return this;
  }

  /** Acknowledges a write only when this many replicas have it, by Redis's WAIT. */
  public QueueOptions waitForReplicas(int replicas) {
    this.replicas = requireCount(replicas, 1_000, "waitForReplicas");
    return this;
  }

  /** Acknowledges a write only when it is on disk, by WAITAOF, which needs Redis 7.2 or Valkey. */
  public QueueOptions waitForFsync() {
    this.fsync = true;
    return this;
  }

  /**
   * States that acknowledged writes may be lost. Without it, a Redis that could evict the queue or
   * does not persist it is refused, and so is an embedded store with no journal.
   */
  public QueueOptions acceptLoss() {
    this.acceptLoss = true;
    return this;
  }

  /**
   * While the queue is unreachable, reads the database, which may lack acknowledged writes. By
   * default such reads fail.
   */
  public QueueOptions staleReadsInOutage() {
    this.staleReadsInOutage = true;
    return this;
  }

  /**
   * Allows writes inside a transaction on a wrapped DataSource. They take effect at once, and a
   * rollback does not undo them, which is why they are refused by default.
   */
  public QueueOptions ignoreTransactions() {
    this.ignoreTransactions = true;
    return this;
  }

  /** The options as they are now. */
  public Values values() {
    return new Values(
        batchSize,
        maxDelay,
        capacity,
        waitForRoom,
        attempts,
        flushTimeout,
        longestPause,
        replicas,
        fsync,
        acceptLoss,
        staleReadsInOutage,
        ignoreTransactions);
  }

  private static int requireCount(int count, int most, String what) {
    if (count < 1 || count > most) {
      throw new IllegalArgumentException(
          what + " is " + count + ". Give a number from 1 to " + most + ".");
    }
    return count;
  }
}
