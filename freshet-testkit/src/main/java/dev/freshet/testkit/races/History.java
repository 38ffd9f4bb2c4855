package dev.freshet.testkit.races;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The reads and writes of one run as their callers saw them, and what was wrong with them. */
final class History {
  private static final int NEVER = Integer.MAX_VALUE;

  /** Times are ticks of the history's own count, except {@code step}, a place in the timeline. */
  record Read(int value, int began, int step) {}

  /** A write. No two have the same value. */
  static final class Write {
    final int value;
    private final int began;
    private int ended = NEVER;
    private int step;
    private boolean acknowledged;

    private Write(int value, int began) {
      this.value = value;
      this.began = began;
    }
  }

  private final ModelDatabase database;
  private final Timeline timeline;
  private final Map<Integer, Write> writes = new TreeMap<>();
  private final List<Read> reads = new ArrayList<>();

  private int ticks;

  History(Stage stage) {
    this.database = stage.database;
    this.timeline = stage.timeline;
    end(begin(ModelDatabase.FIRST_ROW.value()), true);
  }

  int tick() {
    return ++ticks;
  }

  Write begin(int value) {
    var write = new Write(value, tick());
    writes.put(value, write);
    return write;
  }

  void end(Write write, boolean acknowledged) {
    write.ended = tick();
    write.step = timeline.length();
    write.acknowledged = acknowledged;
  }

  /** The writes whose process died before they could end. */
  List<Write> unended() {
    return writes.values().stream().filter(write -> write.ended == NEVER).toList();
  }

  Read read(int value, int began) {
    var read = new Read(value, began, timeline.length());
    reads.add(read);
    return read;
  }

  /** An acknowledged write that began after the write of the database's last value had ended. */
  Optional<Write> lostWrite() {
    List<Integer> values = database.values();
    Write last = writes.get(values.get(values.size() - 1));
    return writes.values().stream()
        .filter(write -> write.acknowledged && last != null && last.ended < write.began)
        .findFirst();
  }

  Optional<Read> firstUncommittedRead() {
    return reads.stream().filter(read -> !tookEffect(writes.get(read.value()))).findFirst();
  }

  /** The step by which the value that was read has turned out never to be committed. */
  int exposedAt(Read read) {
    Write write = writes.get(read.value());
    return Math.max(read.step(), write == null ? 0 : write.step);
  }

  Optional<Read> firstStaleRead() {
    return reads.stream().filter(this::isStale).findFirst();
  }

  boolean isStale(Read read) {
    Write seen = writes.get(read.value());
    return seen != null
        && writes.values().stream()
            .anyMatch(
                other -> other.ended < read.began() && tookEffect(other) && precedes(seen, other));
  }

  private boolean tookEffect(@Nullable Write write) {
    return write != null && (write.acknowledged || database.values().contains(write.value));
  }

  /** Writes that overlap take the order of their commits. */
  private boolean precedes(Write earlier, Write later) {
    List<Integer> values = database.values();
    int commit = values.lastIndexOf(earlier.value);
    return earlier.ended < later.began || (commit >= 0 && commit < values.lastIndexOf(later.value));
  }
}
