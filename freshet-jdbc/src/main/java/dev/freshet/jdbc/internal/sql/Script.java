package dev.freshet.jdbc.internal.sql;

import dev.freshet.jdbc.internal.sql.Step.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * The steps of one call to the driver: a statement, a string of several, or a batch. Neighbouring
 * data steps are folded into one, so a plain batch of any length is a single step.
 */
public final class Script {
  private final List<Step> steps = new ArrayList<>(1);

  /** A script of one step. */
  public static Script of(Kind kind) {
    Script script = new Script();
    script.add(Step.of(kind));
    return script;
  }

  /** The steps, in order. */
  public List<Step> steps() {
    return steps;
  }

  /** Whether any step is of this kind. */
  public boolean has(Kind kind) {
    for (Step step : steps) {
      if (step.kind() == kind) {
        return true;
      }
    }
    return false;
  }

  /** Whether the last step ends a transaction. */
  public boolean endsTransaction() {
    return isEnd(steps.size() - 1);
  }

  /** Whether the last steps end one transaction and begin the next, as COMMIT AND CHAIN does. */
  public boolean chainsTransaction() {
    return isEnd(steps.size() - 2) && steps.get(steps.size() - 1).kind() == Kind.BEGIN;
  }

  private boolean isEnd(int index) {
    Kind kind = index < 0 ? Kind.READ : steps.get(index).kind();
    return kind == Kind.COMMIT || kind == Kind.ROLLBACK || kind == Kind.PREPARE;
  }

  /** Appends the steps of another script. */
  public void addAll(Script other) {
    other.steps.forEach(this::add);
  }

  void add(Step step) {
    int last = steps.size() - 1;
    if (last >= 0 && step.kind().isData() && steps.get(last).kind().isData()) {
      steps.set(last, Step.of(fold(steps.get(last).kind(), step.kind())));
    } else {
      steps.add(step);
    }
  }

  private static Kind fold(Kind first, Kind second) {
    if (first == Kind.OTHER || second == Kind.OTHER) {
      return Kind.OTHER;
    }
    return first == Kind.READ && second == Kind.READ ? Kind.READ : Kind.WRITES;
  }
}
