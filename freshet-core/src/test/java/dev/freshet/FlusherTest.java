package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonMappingException;
import java.util.concurrent.Callable;
import dev.freshet.behind.QueueOptions;
import dev.freshet.monitor.Event;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** When batches go, and how they get past rows and calls that fail. */
class FlusherTest extends QueueRig {
  private void failRow(long id, Exception failure) {
    trigger =
        batch -> {
          if (batch.containsKey(id)) {
            throw failure;
          }
        };
  }

  /** Lets rests and retry delays run out until the condition holds. */
  private void passUntil(Callable<Boolean> condition) {
    eventually(
        () -> {
          pass(Duration.ofMillis(300));
          return condition.call();
        });
  }

  private static QueueOptions eager() {
    return patient().maxDelay(Duration.ofMillis(1)).flushTimeout(Duration.ofMillis(1));
  }

  @Test
  void aRowThatKeepsFailingForNoKnownReasonHoldsUpNoOther() {
    failRow(3, new NullPointerException());
    Cache<Long, String> cache = behind(eager().attempts(1));
    cache.put(3L, "bad");
    // By then, the flusher rests for longer than the row does.
    passUntil(() -> events(Event.BackgroundFailure.class).size() >= 6);
    cache.put(4L, "good");

    passUntil(() -> rows.containsKey(4L) && cache.backlog().stats().dead() == 1);
  }

  @Test
  void aRowThatTheWriterCannotSerializeBecomesADeadLetter() {
    failRow(4, new JsonMappingException(null, "no serializer"));
    Cache<Long, String> cache = behind(eager().attempts(1));
    cache.putAll(Map.of(3L, "good", 4L, "bad"));

    passUntil(() -> rows.containsKey(3L) && cache.backlog().stats().dead() == 1);
  }
}
