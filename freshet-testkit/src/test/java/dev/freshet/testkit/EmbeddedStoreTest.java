package dev.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.internal.store.EmbeddedStore;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class EmbeddedStoreTest extends StoreContract {
  private static final Duration SECOND = Duration.ofSeconds(1);
  private static final Key KEY = new Key("a");
  private static final List<Key> KEYS = List.of(KEY);

  // Wraps around within a millisecond, as System.nanoTime may.
  private final AtomicLong clock = new AtomicLong(Long.MAX_VALUE - 1_000_000);
  private final EmbeddedStore store = new EmbeddedStore(clock::get, 20 << 20);

  @Override
  protected Store newStore() {
    return store;
  }

  @Override
  protected void elapse(Duration time) {
    clock.addAndGet(time.toNanos());
  }

  @Test
  void anExtendedMarkLastsToTheNanosecond() {
    store.mark(KEYS, 1, SECOND);
    elapse(SECOND.dividedBy(2));
    store.extend(KEYS, 1, SECOND);
    elapse(SECOND.minusNanos(1));
    assertThat(store.fetch(KEYS)).containsExactly(Entry.WRITING);
    elapse(Duration.ofNanos(1));
    assertThat(store.fetch(KEYS)).containsExactly(Entry.ABSENT);
    assertThat(store.keys()).isEmpty();
  }

  @Test
  void staysWithinItsBytes() {
    byte[] megabyte = new byte[1 << 20];
    for (int i = 0; i < 100; i++) {
      Key key = new Key("big:" + i);
      store.lease(List.of(new Store.Claim(key, Store.NO_TOKEN)), 1, SECOND);
      store.fill(List.of(new Store.Fill(key, 1, 2, megabyte, SECOND)));
    }
    assertThat(store.keys()).hasSizeBetween(10, 20);
  }

  @Test
  void aCopyKeepsWhatTheOriginalLoses() {
    Log.Tail start = store.sync(Log.Tail.MISSING, 1, SECOND).tail();
    store.open(KEYS, 2, SECOND);
    EmbeddedStore copy = store.copy();

    store.append(KEYS);
    store.evict(KEY);
    store.evictLog();

    assertThat(store.keys()).isEmpty();
    assertThat(store.append(KEYS)).isEqualTo(Log.Tail.MISSING);
    assertThat(copy.fetch(KEYS)).containsExactly(Entry.WRITING);
    assertThat(copy.sync(start, 3, SECOND).hashes()).containsExactly(KEY.hash());
  }
}
