package dev.freshet.demo;

/** A reason to stop, in one line that holds no password. */
final class DemoException extends RuntimeException {
  DemoException(String message) {
    super(message);
  }
}
