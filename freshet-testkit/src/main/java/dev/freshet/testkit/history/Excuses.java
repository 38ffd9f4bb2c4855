package dev.freshet.testkit.history;

import java.util.Optional;

/** The documented limits of a promise. */
@FunctionalInterface
public interface Excuses {
  /** Excuses nothing. */
  Excuses NONE = (read, missed) -> Optional.empty();

  /** The name of the limit that lets this read miss this write, if there is one. */
  Optional<String> find(Event read, Write missed);
}
