package dev.freshet.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.testkit.history.Event;
import dev.freshet.testkit.history.Write;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LimitsTest {
  private final Limits limits = new Limits();

  @Test
  void aLossBetweenTheStartOfAWriteAndItsWritersDeathIsExcused() throws Exception {
    Event write = startWrite();
    limits.mayLoseMarks(() -> {});
    limits.writerDied(write, System.nanoTime());

    assertThat(excuseForMissing(write)).contains(Limits.LOST_MARK);
  }

  @Test
  void aLossAloneIsNoExcuse() throws Exception {
    Event write = startWrite();
    limits.mayLoseMarks(() -> {});

    assertThat(excuseForMissing(write)).isEmpty();
  }

  @Test
  void aLossBeforeTheWriteIsNoExcuse() throws Exception {
    limits.mayLoseMarks(() -> {});
    Event write = startWrite();
    limits.writerDied(write, System.nanoTime());

    assertThat(excuseForMissing(write)).isEmpty();
  }

  @Test
  void aLossAfterTheDeathIsNoExcuse() throws Exception {
    Event write = startWrite();
    long diedAt = System.nanoTime() - 1;
    limits.mayLoseMarks(() -> {});
    limits.writerDied(write, diedAt);

    assertThat(excuseForMissing(write)).isEmpty();
  }

  private static Event startWrite() {
    return new Event(Event.Kind.WRITING, (short) 0, 1, 2, System.nanoTime() + 1, 0);
  }

  private Optional<String> excuseForMissing(Event write) {
    var read = new Event(Event.Kind.READ, (short) 0, 1, 1, System.nanoTime(), 0);
    return limits.find(read, new Write("writer", write, write.start()));
  }
}
