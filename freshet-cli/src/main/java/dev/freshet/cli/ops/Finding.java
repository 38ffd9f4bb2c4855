package dev.freshet.cli.ops;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One result of {@code doctor}. Whatever is not in order comes with its fix. */
record Finding(String check, Level level, String detail, @Nullable String fix) {
  enum Level {
    OK,
    SKIPPED,
    WARNING,
    FAILURE;

    @JsonValue
    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  static Finding ok(String check, String detail) {
    return new Finding(check, Level.OK, detail, null);
  }

  static Finding skipped(String check, String detail, String fix) {
    return new Finding(check, Level.SKIPPED, detail, fix);
  }

  static Finding warning(String check, String detail, String fix) {
    return new Finding(check, Level.WARNING, detail, fix);
  }

  static Finding failure(String check, String detail, String fix) {
    return new Finding(check, Level.FAILURE, detail, fix);
  }
}
