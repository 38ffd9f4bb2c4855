package dev.freshet.spi;

import java.time.Duration;

/** What a store holds under one key. Tokens are random, and never zero. */
public sealed interface Entry {
  /** The one absent entry. */
  Entry ABSENT = new Absent();

  /** The one marked entry. */
  Entry WRITING = new Writing();

  /** Nothing: never stored, expired, evicted, unreadable, or left by another epoch. */
  record Absent() implements Entry {}

  /** A reader is loading the value, and may store it for as long as this lease stays. */
  record Leased(long token) implements Entry {}

  /**
   * A cached value, or with an empty payload the current version of a tag.
   *
   * @param payload opaque to the store, and never modified
   * @param timeLeft how long the store would keep it, at most, from when the step ran
   */
  @SuppressWarnings("ArrayRecordComponent") // Copying each payload would double a hit's cost.
  record Value(long token, byte[] payload, Duration timeLeft) implements Entry {}

  /** The mark: at least one writer is between Open and Close. */
  record Writing() implements Entry {}
}
