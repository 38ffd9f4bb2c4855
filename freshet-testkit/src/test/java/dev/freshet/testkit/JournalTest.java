package dev.freshet.testkit;

import dev.freshet.internal.journal.LocalQueues;
import dev.freshet.spi.Queues;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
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

  @Override
  protected Queues queues() {
    return queues;
  }
}
