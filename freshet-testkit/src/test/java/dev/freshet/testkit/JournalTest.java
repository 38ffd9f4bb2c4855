package dev.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.internal.journal.LocalQueues;
import dev.freshet.spi.Key;
import dev.freshet.spi.Queues;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.Change;
import dev.freshet.spi.WriteQueue.Item;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JournalTest extends QueueContract {
  private LocalQueues queues;

  @BeforeEach
  void open(@TempDir Path directory) {
    queues = LocalQueues.inDirectory(System::nanoTime, directory);
  }

  @AfterEach
  void close() {
    queues.close();
  }

  /** Closing a journal writes nothing, so it leaves the file as a crash would. */
  @Test
  void theLastChangeSurvivesACrashAlsoWhereSpaceIsReused(@TempDir Path directory) {
    var random = new Random(1);
    long sum = 0;
    for (int life = 0; life < 12; life++) {
      try (LocalQueues reopened = LocalQueues.inDirectory(System::nanoTime, directory)) {
        WriteQueue queue = reopened.queue("q", Queues.Confirmation.NONE);
        List<Item> items = queue.list(WriteQueue.State.WAITING, 0, 100);
        assertThat(items.stream().mapToLong(Item::amount).sum()).isEqualTo(sum);
        for (int i = random.nextInt(30); i >= 0; i--, sum++) {
          var change = new Change(new Key("q:" + random.nextInt(60)), new byte[130], 1);
          queue.enqueue(List.of(change), 100, Long.MAX_VALUE, false);
        }
      }
    }
  }

  @Override
  protected Queues queues() {
    return queues;
  }
}
