package dev.freshet.testkit.history;

import static dev.freshet.testkit.history.Event.Kind.READ;
import static dev.freshet.testkit.history.Event.Kind.WRITING;
import static dev.freshet.testkit.history.Event.Kind.WROTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckerTest {
  private static final int ROW = 7;
  private static final int CAPACITY = 8;

  @TempDir Path directory;
  private Journal reader;
  private Journal writer;
  private Checker checker;
  private Excuses excuses = Excuses.NONE;

  @BeforeEach
  void createJournals() {
    reader = Journal.create(directory.resolve("reader"), CAPACITY);
    writer = Journal.create(directory.resolve("writer"), CAPACITY);
    checker = new Checker(List.of(reader, writer), (read, missed) -> excuses.find(read, missed));
  }

  @Test
  void anOlderVersionIsStaleOnceTheWriteHasReturned() {
    Event write = wrote(2, 10, 20);
    Event read = read(1, 21);

    assertThat(verdict().stale()).isEqualTo(1);
    assertThat(verdict().isClean()).isFalse();
    assertThat(verdict().examples())
        .containsExactly(new Violation("reader", read, new Write("writer", write, 20)));
  }

  @Test
  void aReadThatOverlapsAWriteMayReturnEitherVersion() {
    wrote(2, 10, 20);
    read(2, 15);
    read(1, 19);
    read(2, 21);

    assertThat(verdict()).isEqualTo(new Verdict(3, 1, 0, 0, Map.of(), List.of()));
  }

  @Test
  void aWriteBindsReadsWhileAnEarlierOneIsStillReturning() {
    wrote(3, 12, 20);
    wrote(2, 10, 90);
    read(1, 30);

    assertThat(verdict().stale()).isEqualTo(1);
  }

  @Test
  void aWriteBindsOnlyItsOwnRow() {
    writer.append(new Event(WROTE, (short) 0, ROW + 1, 2, 10, 20));
    read(1, 30);

    assertThat(verdict().isClean()).isTrue();
  }

  @Test
  void aRolledBackVersionIsNeverRight() {
    read(-1, 5);

    assertThat(verdict().uncommitted()).isEqualTo(1);
    assertThat(verdict().isClean()).isFalse();
  }

  @Test
  void aDeadWritersCommitBindsFromTheTimeGiven() {
    writer.append(new Event(WRITING, (short) 0, ROW + 1, 2, 1, 2));
    writer.append(new Event(WROTE, (short) 0, ROW + 1, 2, 1, 3));
    var unfinished = new Event(WRITING, (short) 0, ROW, 3, 10, 11);
    writer.append(unfinished);

    assertThat(checker.takeUnfinished(writer)).containsExactly(unfinished);
    assertThat(checker.takeUnfinished(writer)).isEmpty();
    checker.committed(writer, unfinished, 50);
    read(1, 49);
    read(1, 51);

    assertThat(verdict().stale()).isEqualTo(1);
    assertThat(verdict().examples().get(0).missed().writerDied()).isTrue();
  }

  @Test
  void aReadNeedsAnExcuseForEveryWriteThatItMissed() {
    excuses = (read, missed) -> Optional.of("limit").filter(name -> missed.event().version() == 2);
    wrote(2, 10, 20);
    wrote(3, 30, 40);
    read(1, 25);
    read(1, 45);

    assertThat(verdict().excused()).isEqualTo(Map.of("limit", 1L));
    assertThat(verdict().stale()).isEqualTo(1);
  }

  @Test
  void aVersionOlderThanAllKeptWritesIsStillStale() {
    for (int version = 1; version <= 3_000; version++) {
      wrote(version, version, version);
      checker.check();
    }
    read(0, 3_001);

    assertThat(verdict().stale()).isEqualTo(1);
  }

  @Test
  void aFullJournalWaitsRatherThanLoseAnEvent() {
    wrote(1_000, 0, 1);
    Journal sameFile = Journal.open(directory.resolve("reader"));
    CompletableFuture<Void> appending =
        CompletableFuture.runAsync(
            () -> {
              for (int version = 900; version < 1_100; version++) {
                sameFile.append(new Event(READ, (short) 0, ROW, version, 2, 3));
              }
            });
    while (!appending.isDone()) {
      checker.check();
    }

    assertThat(verdict().reads()).isEqualTo(200);
    assertThat(verdict().stale()).isEqualTo(100);
    assertThat(verdict().examples()).hasSize(10);
  }

  private Event wrote(long version, long start, long end) {
    var event = new Event(WROTE, (short) 1, ROW, version, start, end);
    writer.append(event);
    return event;
  }

  private Event read(long version, long start) {
    var event = new Event(READ, (short) 2, ROW, version, start, start + 100);
    reader.append(event);
    return event;
  }

  private Verdict verdict() {
    checker.check();
    return checker.verdict();
  }
}
