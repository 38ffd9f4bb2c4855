package dev.freshet;

import org.jspecify.annotations.Nullable;

/** Checks whose messages name the argument and what it should be. */
final class Arguments {
  private Arguments() {}

  static <T> T present(@Nullable T argument, String what) {
    if (argument == null) {
      throw new NullPointerException(what + " is null, and is required.");
    }
    return argument;
  }

  static void atLeast(long least, long argument, String what) {
    if (argument < least) {
      throw new IllegalArgumentException(
          what + " is " + argument + ". Give " + least + " or more.");
    }
  }
}
