package dev.freshet.error;

/** A bounded queue was full, or a bounded wait ran out. Nothing changed, so a retry is safe. */
public final class OverloadedException extends FreshetException {
  /** Creates an exception whose message names the limit and how to raise it. */
  public OverloadedException(String message) {
    super(message);
  }
}
