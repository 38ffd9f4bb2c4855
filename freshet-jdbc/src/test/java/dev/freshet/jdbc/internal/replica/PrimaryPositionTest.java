package dev.freshet.jdbc.internal.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PrimaryPositionTest {
  @Test
  void callersShareOnlyAQueryThatWasSentAfterTheyArrived() throws Exception {
    Semaphore replies = new Semaphore(0);
    AtomicInteger commits = new AtomicInteger();
    PrimaryPosition primary =
        new PrimaryPosition(
            () -> {
              Position position = new MySqlPosition("after " + commits.get());
              replies.acquireUninterruptibly();
              return position;
            });
    FutureTask<Position> first = new FutureTask<>(primary::read);
    new Thread(first).start();
    await().until(replies::hasQueuedThreads);

    commits.incrementAndGet();
    List<FutureTask<Position>> later = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      FutureTask<Position> read = new FutureTask<>(primary::read);
      Thread caller = new Thread(read);
      caller.start();
      while (caller.getState() != Thread.State.TIMED_WAITING && caller.isAlive()) {
        Thread.onSpinWait();
      }
      later.add(read);
    }
    replies.release(100);

    assertThat(first.get()).isEqualTo(new MySqlPosition("after 0"));
    for (FutureTask<Position> read : later) {
      assertThat(read.get()).isEqualTo(new MySqlPosition("after 1"));
    }
    assertThat(primary.queries()).isEqualTo(2);
  }
}
