package dev.freshet.jdbc.internal.watch;

import dev.freshet.jdbc.internal.sql.Script;
import dev.freshet.jdbc.internal.sql.Step;
import dev.freshet.jdbc.internal.sql.Step.Kind;

/** Whether a connection's statements commit themselves, and if not, why not. */
enum Mode {
  AUTO_COMMIT,
  /** Auto-commit is on, but BEGIN has suspended it for one transaction. */
  BEGUN,
  /** Auto-commit is off: the end of one transaction begins the next. */
  MANUAL;

  boolean inTransaction() {
    return this != AUTO_COMMIT;
  }

  Mode after(Kind step) {
    return switch (step) {
      case BEGIN -> this == MANUAL ? MANUAL : BEGUN;
      case COMMIT, ROLLBACK, PREPARE -> this == MANUAL ? MANUAL : AUTO_COMMIT;
      case AUTO_COMMIT_ON -> this == BEGUN ? BEGUN : AUTO_COMMIT;
      case AUTO_COMMIT_OFF -> MANUAL;
      default -> this;
    };
  }

  Mode after(Script script) {
    Mode mode = this;
    for (Step step : script.steps()) {
      mode = mode.after(step.kind());
    }
    return mode;
  }
}
