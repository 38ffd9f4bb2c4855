package dev.freshet.internal.value;

/** Says why a value cannot be cached, where in it the trouble is, and what to do. Holds no data. */
public final class UncacheableException extends Exception {
  UncacheableException(String message) {
    // No cause: a parser's or a constructor's message may quote the data.
    super(message, null, false, false);
  }
}
