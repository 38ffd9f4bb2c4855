package dev.freshet.testkit.schedule;

/** A run could not end: every task waits for ever, or they go on without end. */
public final class StuckException extends RuntimeException {
  StuckException(String message) {
    super(message);
  }
}
