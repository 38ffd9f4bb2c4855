package dev.freshet.error;

import org.jspecify.annotations.Nullable;

/**
 * The root of Freshet's own failures. Bad arguments get the JDK's usual exceptions instead, and
 * whatever a loader or a write action throws reaches the caller as itself.
 */
public class FreshetException extends RuntimeException {
  /** Creates an exception whose message says what happened and what to do about it. */
  public FreshetException(String message) {
    super(message);
  }

  /** Creates an exception with the failure behind it. */
  public FreshetException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
