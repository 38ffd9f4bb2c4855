package dev.freshet.internal.value;

/** Bounds on the stack and the time that one value may take. */
final class Limits {
  static final int DEPTH = 256;
  static final int BYTES = 64 << 20;

  private Limits() {}
}
