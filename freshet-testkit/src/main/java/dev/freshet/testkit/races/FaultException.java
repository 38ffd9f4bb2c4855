package dev.freshet.testkit.races;

/** A command did not reach the model cache, or the model database refused a commit. */
public final class FaultException extends RuntimeException {
  FaultException(String message) {
    super(message, null, false, false);
  }
}
