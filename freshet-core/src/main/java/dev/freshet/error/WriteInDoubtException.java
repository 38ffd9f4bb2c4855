package dev.freshet.error;

import org.jspecify.annotations.Nullable;

/**
 * A write may or may not have been queued. Which it is has been decided by the time this is thrown,
 * so the write cannot overtake a later one. Repeating a put is safe; a delta may count twice.
 */
public final class WriteInDoubtException extends FreshetException {
  /** Creates an exception whose message says why the write was not acknowledged. */
  public WriteInDoubtException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
