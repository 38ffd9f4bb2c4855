package dev.freshet.kills;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dfreshet.kills=100} makes it the full run, and {@code -Dfreshet.seed} another one. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class KillsTest {
  private static final long SEED = Long.getLong("freshet.seed", 1);

  @TempDir Path directory;

  @Test
  void onRedisTheDatabaseEndsWithEveryAcknowledgedWrite() throws Exception {
    assertSound(Kills.run(Integer.getInteger("freshet.kills", 3), SEED, true, directory));
  }

  @Test
  void onAJournalTheDatabaseEndsWithEveryAcknowledgedWrite() throws Exception {
    assertSound(Kills.run(Integer.getInteger("freshet.kills", 1), SEED, false, directory));
  }

  private static void assertSound(Kills.Report report) {
    System.out.println(report);
    assertThat(report.faults()).isEmpty();
    assertThat(report.acknowledged()).isGreaterThan(10 * report.kills());
  }

  @Test
  void aLostWriteALostDeltaAndADeltaCountedTwiceAreFaults() {
    var notes = new Notes();
    for (String key : new String[] {"row", "count:1"}) {
      notes.ended(key, 1, Notes.End.ACKNOWLEDGED);
      notes.ended(key, 20, Notes.End.ACKNOWLEDGED);
      notes.ended(key, 300, Notes.End.REFUSED);
      notes.ended(key, 4000, Notes.End.IN_DOUBT);
    }

    assertThat(notes.faultsIn(Map.of("row", 20L, "count:1", 21L))).isEmpty();
    assertThat(notes.faultsIn(Map.of("row", 4000L, "count:1", 4021L))).isEmpty();
    assertThat(notes.faultsIn(Map.of("row", 1L, "count:1", 20L))).hasSize(2);
    assertThat(notes.faultsIn(Map.of("row", 300L, "count:1", 41L))).hasSize(2);
  }
}
