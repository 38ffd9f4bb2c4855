package dev.freshet.testkit.history;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Judges every read in a set of journals. A read is stale if a write of a higher version of its row
 * had returned before it started.
 *
 * <p>Reads are judged and forgotten, and only each row's latest 1,024 writes are kept, so memory
 * follows the number of rows and not the length of the history. Thread-safe.
 */
public final class Checker {
  private static final int WRITES_PER_ROW = 1_024;
  private static final int MAX_EXAMPLES = 10;

  private final Map<Journal, Progress> journals = new LinkedHashMap<>();
  private final Excuses excuses;
  private final Map<Integer, NavigableMap<Long, Write>> writesByRow = new HashMap<>();

  private final Map<String, Long> excused = new TreeMap<>();
  private final List<Violation> examples = new ArrayList<>();
  private long reads;
  private long writes;
  private long stale;
  private long uncommitted;

  /** How far the checker has come in one journal. */
  private static final class Progress {
    /** The writes that have not returned, by row. */
    final Map<Integer, Event> unfinished = new HashMap<>();

    long writesEnd;
    long readsEnd;
  }

  /** Makes a checker that is the only consumer of these new journals. */
  public Checker(List<Journal> journals, Excuses excuses) {
    journals.forEach(journal -> this.journals.put(journal, new Progress()));
    this.excuses = excuses;
  }

  /** Consumes what the journals hold. Call it often, since a full journal stops its thread. */
  public synchronized void check() {
    // In this order, a read is judged knowing every write that was recorded before it was.
    journals.forEach((journal, progress) -> progress.readsEnd = journal.appended());
    journals.forEach(this::learnWrites);
    journals.forEach(this::judgeReads);
  }

  /**
   * Returns the {@code WRITING} events that a dead thread left without a {@code WROTE}, and forgets
   * them. Look in the database, and pass those that it holds to {@link #committed}.
   */
  public synchronized List<Event> takeUnfinished(Journal journal) {
    Progress progress = journals.get(journal);
    if (progress == null) {
      throw new IllegalArgumentException(
          journal.name() + " is not one of this checker's journals.");
    }
    learnWrites(journal, progress);
    List<Event> unfinished = List.copyOf(progress.unfinished.values());
    progress.unfinished.clear();
    return unfinished;
  }

  /** Holds reads that start after {@code bindsFrom} to a write whose writer died. */
  public synchronized void committed(Journal journal, Event write, long bindsFrom) {
    NavigableMap<Long, Write> row = writesByRow.computeIfAbsent(write.row(), r -> new TreeMap<>());
    row.put(write.version(), new Write(journal.name(), write, bindsFrom));
    if (row.size() > WRITES_PER_ROW) {
      row.pollFirstEntry();
    }
    writes++;
  }

  /** What the calls of {@link #check} so far have found. */
  public synchronized Verdict verdict() {
    return new Verdict(
        reads,
        writes,
        stale,
        uncommitted,
        Collections.unmodifiableMap(new TreeMap<>(excused)),
        List.copyOf(examples));
  }

  private void learnWrites(Journal journal, Progress progress) {
    for (long end = journal.appended(); progress.writesEnd < end; progress.writesEnd++) {
      Event event = journal.get(progress.writesEnd);
      if (event.kind() == Event.Kind.WRITING) {
        progress.unfinished.put(event.row(), event);
      } else if (event.kind() == Event.Kind.WROTE) {
        progress.unfinished.remove(event.row());
        committed(journal, event, event.end());
      }
    }
  }

  private void judgeReads(Journal journal, Progress progress) {
    for (long index = journal.consumed(); index < progress.readsEnd; index++) {
      Event event = journal.get(index);
      if (event.kind() == Event.Kind.READ) {
        judge(journal, event);
      }
    }
    journal.consumeUpTo(progress.readsEnd);
  }

  private void judge(Journal journal, Event read) {
    reads++;
    if (read.version() < 0) {
      uncommitted++;
      keep(new Violation(journal.name(), read, null));
      return;
    }
    NavigableMap<Long, Write> row = writesByRow.get(read.row());
    if (row == null || read.version() >= row.lastKey()) {
      return;
    }
    Optional<String> excuse = Optional.empty();
    for (Write newer : row.tailMap(read.version(), false).values()) {
      if (read.start() - newer.bindsFrom() > 0) {
        excuse = excuses.find(read, newer);
        if (excuse.isEmpty()) {
          stale++;
          keep(new Violation(journal.name(), read, newer));
          return;
        }
      }
    }
    excuse.ifPresent(name -> excused.merge(name, 1L, Long::sum));
  }

  private void keep(Violation violation) {
    Event read = violation.read();
    if (examples.size() < MAX_EXAMPLES
        && examples.stream()
            .map(Violation::read)
            .noneMatch(kept -> kept.row() == read.row() && kept.version() == read.version())) {
      examples.add(violation);
    }
  }
}
