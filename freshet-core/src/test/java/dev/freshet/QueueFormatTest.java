package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.behind.Backlog;
import dev.freshet.error.WriteRefusedException;
import dev.freshet.internal.journal.LocalQueues;
import dev.freshet.spi.Key;
import dev.freshet.spi.Queues;
import dev.freshet.spi.WriteQueue;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Queued writes outlive the process, the class and the release that made them. */
class QueueFormatTest extends QueueRig {
  record Sku(String shop, long number) {}

  record Product(String name, BigDecimal price, Instant since, List<String> labels) {}

  record Lamp(String name, int watts) {}

  record WithColour(String name, long watts, String colour) {}

  record WithoutWatts(String name) {}

  record Renamed(String title, int watts) {}

  private static final Sku LONG_KEY = new Sku("shop ".repeat(100), 7);
  private static final Product PRODUCT =
      new Product(
          "Lämp", new BigDecimal("9.90"), Instant.ofEpochSecond(1_700_000_000), List.of("a"));

  private final Map<Object, Object> table = new ConcurrentHashMap<>();
  @TempDir Path directory;

  private <K, V> Cache<K, V> cache(Freshet node, Class<K> keys, Class<V> values) {
    Writer<K, V> writer =
        new Writer<>() {
          @Override
          public void put(K key, V value) {
            table.put(key, value);
          }

          @Override
          public void remove(K key) {
            table.remove(key);
          }
        };
    return node.cache("product", keys, values).writeBehind(writer, patient()).build(key -> null);
  }

  /** Leaves a write in the queue, as a node that was killed would. */
  private void queueAndDie(Object value) {
    Freshet node = queueNode();
    @SuppressWarnings("unchecked")
    Class<Object> type = (Class<Object>) value.getClass();
    cache(node, Long.class, type).put(1L, value);
    storeIsDown = true;
    node.close();
    storeIsDown = false;
    pass(Duration.ofSeconds(16));
  }

  @Test
  void aNewFieldKeepsItsDefaultAndALostOneIsSkipped() {
    queueAndDie(new Lamp("desk", 40));
    try (Freshet node = queueNode()) {
      assertThat(cache(node, Long.class, WithColour.class).get(1L))
          .isEqualTo(new WithColour("desk", 40, null));
    }
    assertThat(table).containsEntry(1L, new WithColour("desk", 40, null));

    queueAndDie(new Lamp("floor", 60));
    cache(queueNode(), Long.class, WithoutWatts.class).flush();
    assertThat(table).containsEntry(1L, new WithoutWatts("floor"));
  }

  @Test
  void aRenamedFieldMakesADeadLetterRatherThanANullColumn() {
    queueAndDie(new Lamp("desk", 40));
    Cache<Long, Renamed> cache = cache(queueNode(), Long.class, Renamed.class);
    cache.flush();

    assertThat(table).isEmpty();
    assertThatThrownBy(() -> cache.get(1L)).hasMessageContaining("lost and gained a field");
    assertThat(cache.backlog().deadLetters(9))
        .extracting(Backlog.DeadLetter::change)
        .containsExactly("{\"name\":\"desk\",\"watts\":40}");
  }

  @Test
  void aKeyOfAnotherTypeAndDamagedBytesAreKeptAsDeadLetters() {
    queueAndDie(new Lamp("desk", 40));
    var damaged = new WriteQueue.Change(new Key("product:2"), new byte[] {9, 9}, 0);
    queues.queue("product", Queues.Confirmation.NONE).enqueue(List.of(damaged), 9, 1L << 53, false);
    Cache<Sku, Lamp> cache = cache(queueNode(), Sku.class, Lamp.class);
    cache.flush();

    assertThat(table).isEmpty();
    assertThat(cache.backlog().deadLetters(9)).hasSize(2).allMatch(letter -> letter.key() == null);
  }

  @Test
  void anOldReleaseLeavesANewOnesWritesToIt() throws Exception {
    Cache<Long, Lamp> old = cache(queueNode(), Long.class, Lamp.class);
    Cache<Long, WithColour> current = cache(queueNode(), Long.class, WithColour.class);
    Queues.Confirmation none = Queues.Confirmation.NONE;
    eventually(() -> queues.queue("product", none).attend(0, 0, Duration.ZERO).size() == 2);
    current.put(1L, new WithColour("desk", 40, "red"));
    old.put(2L, new Lamp("floor", 60));

    assertThat(old.get(1L)).isEqualTo(new Lamp("desk", 40));
    var flushing = inBackground(() -> flushed(old));
    eventually(() -> table.containsKey(2L));
    current.flush();
    flushing.get();
    assertThat(table).containsEntry(1L, new WithColour("desk", 40, "red"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anOldReleaseWaitsForANewOneThatIsBrieflyAway(boolean oldOneToo) {
    Freshet paused = queueNode();
    Cache<Long, WithColour> current = cache(paused, Long.class, WithColour.class);
    WriteQueue queue = queues.queue("product", Queues.Confirmation.NONE);
    eventually(() -> queue.attend(0, 0, Duration.ZERO).size() == 1);
    current.put(1L, new WithColour("desk", 40, "red"));
    storeIsDown = true;
    paused.close();
    storeIsDown = false;
    pass(Duration.ofSeconds(5));
    Cache<Long, Lamp> old = cache(queueNode(), Long.class, Lamp.class);
    if (oldOneToo) {
      pass(Duration.ofMinutes(1));
    }
    old.put(2L, new Lamp("floor", 60));

    var flushing = inBackground(() -> flushed(old));
    eventually(() -> table.containsKey(2L));
    assertThat(table).doesNotContainKey(1L);
    cache(queueNode(), Long.class, WithColour.class).flush();
    eventually(flushing::isDone);
    assertThat(table).containsEntry(1L, new WithColour("desk", 40, "red"));
  }

  private static boolean flushed(Cache<?, ?> cache) {
    cache.flush();
    return true;
  }

  @Test
  void aJournalIsReplayedAfterACrash(@TempDir Path afterCrash) throws Exception {
    try (Freshet node = Freshet.builder().journal(directory).build()) {
      Cache<Sku, Product> cache = cache(node, Sku.class, Product.class);
      Thread.currentThread().interrupt();
      cache.put(LONG_KEY, PRODUCT);
      cache.remove(new Sku("gone", 1));
      assertThat(Thread.interrupted()).isTrue();
      Files.copy(directory.resolve("queues.mv"), afterCrash.resolve("queues.mv"));
    }
    assertReplays(afterCrash);
  }

  /** Never replace the file. When the format changes, add another. */
  @Test
  void theJournalOfTheFirstReleaseIsReadable() throws Exception {
    try (InputStream in = new GZIPInputStream(getClass().getResourceAsStream("queues-1.mv.gz"))) {
      Files.copy(in, directory.resolve("queues.mv"));
    }
    assertReplays(directory);
  }

  private void assertReplays(Path journal) {
    table.clear();
    table.put(new Sku("gone", 1), PRODUCT);
    try (Freshet node = Freshet.builder().journal(journal).build()) {
      assertThat(cache(node, Sku.class, Product.class).get(LONG_KEY)).isEqualTo(PRODUCT);
    }
    assertThat(table).isEqualTo(Map.of(LONG_KEY, PRODUCT));
  }

  @Test
  void theEmbeddedStoreNeedsAJournalOfItsOwnOrLeaveToLoseWrites() {
    try (Freshet node = Freshet.embedded()) {
      assertThatThrownBy(() -> names(node).writeBehind(writer).build(this::load))
          .isInstanceOf(WriteRefusedException.class)
          .hasMessageContainingAll("journal(directory)", "acceptLoss()");
      names(node).writeBehind(writer, patient().acceptLoss()).build(this::load).put(1L, "new");
    }
    assertThat(rows).containsEntry(1L, "new");

    assertThatThrownBy(Freshet.builder().journal(directory.resolve("missing"))::build)
        .hasMessageContaining("does not exist");
    try (Freshet first = Freshet.builder().journal(directory).build()) {
      assertThatThrownBy(Freshet.builder().journal(directory)::build)
          .hasMessageContaining("Another node is using it");
    }
  }

  @Test
  void aJournalStopsAfterAnErrorInTheMiddleOfAStep() {
    var failing = new AtomicBoolean();
    LongSupplier clock =
        () -> {
          if (failing.getAndSet(false)) {
            throw new OutOfMemoryError();
          }
          return 0;
        };
    WriteQueue queue = LocalQueues.inMemory(clock).queue("q", Queues.Confirmation.NONE);
    failing.set(true);

    assertThatThrownBy(queue::status).hasMessageContaining("OutOfMemoryError");
    assertThatThrownBy(queue::status).hasMessageContaining("restart the application");
  }
}
