package dev.freshet.testkit.simulator;

import com.google.errorprone.annotations.FormatMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The puts and adds of one run, and the first thing that they cannot explain. */
final class WriterHistory {
  /** One put or add. Its number is the value put; an add's delta is 2 to that power. */
  final class Attempt {
    final int number = attempts.size();
    private final int key;
    private final long start = now();

    /** When it returned or threw. It must have taken effect by then, or never. */
    private long end = Long.MAX_VALUE;

    private boolean acknowledged;
    private boolean refused;

    private Attempt(int key) {
      this.key = key;
    }

    void ended(boolean acknowledged, boolean refused) {
      this.end = now();
      this.acknowledged = acknowledged;
      this.refused = refused;
    }
  }

  private final List<Attempt> attempts = new ArrayList<>();
  private long clock;
  private String violation;
  int reads;

  /** The first attempt, number 0, stands for what every row held at the start. */
  WriterHistory() {
    begin(-1).ended(false, false);
  }

  long now() {
    return ++clock;
  }

  Attempt begin(int key) {
    var attempt = new Attempt(key);
    attempts.add(attempt);
    return attempt;
  }

  void checkValue(String who, int key, long readStart, int value) {
    reads++;
    Attempt seen = attempts.get(value);
    for (Attempt newer : attempts) {
      if (newer.key == key
          && newer.acknowledged
          && newer.end < readStart
          && seen.end < newer.start) {
        fail("%s has put %d of key %d, which is older than put %d", who, value, key, newer.number);
      }
    }
    if (seen.refused) {
      fail("%s has put %d, which was refused", who, value);
    }
  }

  /** A delta that counts twice carries into a bit that it has no claim to, and leaves its own. */
  void checkCount(String who, int key, long readStart, long count) {
    reads++;
    long possible = 0;
    for (Attempt add : attempts) {
      possible |= add.key == key && !add.refused ? 1L << add.number : 0;
      if (add.key == key
          && add.acknowledged
          && add.end < readStart
          && (count >> add.number & 1) == 0) {
        fail("%s lacks add %d of key %d, or has it twice", who, add.number, key);
      }
    }
    if ((count & ~possible) != 0) {
      fail("%s has a count of %d for key %d, which no adds make up", who, count, key);
    }
  }

  void checkOrder(int key, int before, int after) {
    if (attempts.get(after).end < attempts.get(before).start) {
      fail("the database has put %d of key %d, which is older than put %d", after, key, before);
    }
  }

  @FormatMethod
  void fail(String pattern, Object... arguments) {
    violation = violation != null ? violation : String.format(pattern, arguments);
  }

  Optional<String> violation() {
    return Optional.ofNullable(violation);
  }
}
