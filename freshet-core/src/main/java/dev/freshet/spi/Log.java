package dev.freshet.spi;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The shapes in which a store talks about its log, a capped ring of the hashes of written keys. */
public final class Log {
  /** The identity that stands for no log, and the token that stands for no reader. */
  public static final long NONE = 0;

  /** How many records a log keeps. A node that falls further behind drops its near tier. */
  public static final int CAPACITY = 1 << 16;

  private Log() {}

  /**
   * The end of a log.
   *
   * @param identity random, fixed when the log is created
   * @param offset how many records were ever appended to it
   * @param window how long after a sync a node may serve from its near tier, fixed at creation
   * @param soleReader the token of a sync after which no other node has synced, or {@link #NONE}
   */
  public record Tail(long identity, long offset, Duration window, long soleReader) {
    /** What an append finds when there is no log. */
    public static final Tail MISSING = new Tail(NONE, 0, Duration.ZERO);

    /** The end of a log that has no sole reader. */
    public Tail(long identity, long offset, Duration window) {
      this(identity, offset, window, NONE);
    }

    /** The same place, with another sole reader. */
    public Tail readOnlyBy(long token) {
      return new Tail(identity, offset, window, token);
    }
  }

  /**
   * The answer to a sync.
   *
   * @param complete false if the log is another one or has dropped records that were asked for;
   *     there are then no hashes, and every key counts as written
   * @param hashes every record from the position asked for to the tail
   */
  @SuppressWarnings("ArrayRecordComponent") // Read once, hundreds of times a second.
  public record Page(Tail tail, boolean complete, long[] hashes) {}

  /** A node's wish to sync, for a store that can do so cheaply beside its other steps. */
  public interface Passenger {
    /**
     * Called just before a step is sent. Returns the tail to sync from, or null for no sync. After
     * a tail, the store must call {@link #arrive} before the step ends.
     */
    @Nullable Tail board();

    /**
     * Gives the answer to the sync, or null if it failed or was not made. It is not made if it
     * would change the log, by creating it or by taking the sole reader's place away.
     */
    void arrive(@Nullable Page page);
  }
}
