package dev.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Writer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WriteBehindExtensionTest implements Writer<Long, String> {
  @RegisterExtension final FreshetExtension freshet = new FreshetExtension();
  private final Map<Long, String> rows = new ConcurrentHashMap<>();

  @Override
  public void put(Long id, String name) {
    rows.put(id, name);
  }

  @Override
  public void remove(Long id) {
    rows.remove(id);
  }

  private Cache<Long, String> names() {
    return freshet
        .newNode()
        .cache("name", Long.class, String.class)
        .writeBehind(this)
        .build(rows::get);
  }

  @Test
  void nodesShareAQueueThatFlushesAsTheClockMoves() throws InterruptedException {
    names().put(1L, "new");
    Cache<Long, String> other = names();
    assertThat(other.get(1L)).isEqualTo("new");
    assertThat(rows).isEmpty();

    freshet.advance(Duration.ofSeconds(2));
    freshet.awaitBackgroundWork();
    assertThat(rows).containsEntry(1L, "new");

    other.remove(1L);
    other.flush();
    assertThat(rows).isEmpty();
  }
}
