package dev.freshet.internal.behind;

import dev.freshet.error.LoadTimeoutException;
import dev.freshet.error.OverloadedException;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Failures;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.read.Source;
import dev.freshet.internal.transaction.View;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Loads rows that the queue has let go of. A transaction's snapshot may be older than their flush
 * and still newer than their put, so if the log shows a write since the snapshot could have begun,
 * they are loaded outside the transaction.
 */
final class Snapshots<K, V> {
  private final Lines lines;
  private final Line line;
  private final Node node;
  private final Reader<K, V> reader;
  private final Duration patience;

  Snapshots(Lines lines, Line line, Reader<K, V> reader, Duration patience) {
    this.lines = lines;
    this.line = line;
    this.node = line.node;
    this.reader = reader;
    this.patience = patience;
  }

  /** Call after looking in the queue. */
  Map<? extends K, ? extends @Nullable V> load(List<K> keys, Source<K, V> source) {
    View view = lines.transactions.caller().oldestView();
    return view != null && writtenSince(view, keys) ? elsewhere(keys, source) : source.load(keys);
  }

  private boolean writtenSince(View view, List<K> keys) {
    try {
      node.log().syncNow();
    } catch (StoreException e) {
      line.tolerate(e);
      lines.reads.storeNothing();
      return false;
    }
    return keys.stream()
        .anyMatch(key -> node.log().touchedSince(reader.name(key).hash(), view.position()));
  }

  private Map<K, @Nullable V> elsewhere(List<K> keys, Source<K, V> source) {
    lines.reads.storeNothing();
    var loaded = new CompletableFuture<Map<K, @Nullable V>>();
    try {
      node.environment().execute(() -> Failures.complete(loaded, () -> loadEach(keys, source)));
    } catch (RejectedExecutionException e) {
      throw new OverloadedException(
          "Too many loads are waiting for a thread. Read '%s' outside transactions."
              .formatted(line.name));
    }
    if (!node.clock().await(loaded, patience.toNanos())) {
      throw new LoadTimeoutException(
          ("A load of '%s' outside its caller's transaction took longer than maxLoadTime. Check that"
                  + " the pool has a connection to spare.")
              .formatted(line.name));
    }
    Throwable failure = loaded.handle((unused, thrown) -> thrown).join();
    if (failure != null) {
      throw Failures.rethrow(failure);
    }
    return loaded.join();
  }

  private Map<K, @Nullable V> loadEach(List<K> keys, Source<K, V> source) {
    Map<K, @Nullable V> values = new HashMap<>();
    keys.forEach(key -> values.put(key, reader.getUncached(key, source)));
    return values;
  }
}
