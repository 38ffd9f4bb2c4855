package dev.freshet.error;

/** A write was stopped before its commit, because the store could not be told of it. */
public final class WriteRefusedException extends FreshetException {
  /** Creates an exception whose message says why the write was refused. */
  public WriteRefusedException(String message) {
    super(message);
  }
}
