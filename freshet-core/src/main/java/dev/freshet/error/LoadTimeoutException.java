package dev.freshet.error;

/** A read stopped waiting for its load. The load goes on, and is cached if it ends in time. */
public final class LoadTimeoutException extends FreshetException {
  /** Creates an exception whose message names the cache and its timeout. */
  public LoadTimeoutException(String message) {
    super(message);
  }
}
