package dev.freshet.cdc;

import dev.freshet.error.FreshetException;

/** The database cannot be followed as it is set up. The message holds the fix. */
public final class SetupException extends FreshetException {
  @SuppressWarnings("AnnotateFormatMethod") // Not worth a dependency on its annotations.
  SetupException(String format, Object... arguments) {
    super(format.formatted(arguments));
  }
}
