package dev.freshet.internal.transaction;

import dev.freshet.internal.write.Targets;
import org.jspecify.annotations.Nullable;

/** A write action that is running, and what watched connections have done inside it. */
final class WriteScope {
  final @Nullable WriteScope outer;

  /** Keys that each commit inside the action has to open and close itself. */
  final Targets riding;

  boolean sawWrite;
  boolean sawUnknownOutcome;

  WriteScope(@Nullable WriteScope outer, Targets riding) {
    this.outer = outer;
    this.riding = riding;
  }

  /** Passes what was seen on to the action around this one. */
  void end() {
    if (outer != null) {
      outer.sawWrite |= sawWrite;
      outer.sawUnknownOutcome |= sawUnknownOutcome;
    }
  }
}
