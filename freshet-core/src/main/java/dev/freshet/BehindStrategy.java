package dev.freshet;

import dev.freshet.behind.Backlog;
import dev.freshet.behind.FencedWriter;
import dev.freshet.behind.QueueOptions;
import dev.freshet.internal.behind.WriteBehind;
import dev.freshet.internal.read.Source;
import dev.freshet.internal.write.Changes;
import org.jspecify.annotations.Nullable;

/** Joins a cache to {@link WriteBehind}. */
final class BehindStrategy<K, V> extends Strategy<K, V> {
  private final WriteBehind<K, V> behind;

  BehindStrategy(Parts<K, V> parts, Writer<K, V> writer, QueueOptions.Values options) {
    super(parts);
    this.behind =
        new WriteBehind<>(
            parts.freshet().lines,
            parts.subject(),
            options,
            changes -> Loaders.write(writer, changes),
            fenced(writer));
  }

  @SuppressWarnings("unchecked") // A writer that implements both does so for the same rows.
  private static <K, V> @Nullable FencedWriter<K, V> fenced(Writer<K, V> writer) {
    return writer instanceof FencedWriter<?, ?> ? (FencedWriter<K, V>) writer : null;
  }

  @Override
  void apply(Changes<K, V> changes) {
    behind.enqueue(changes);
  }

  @Override
  Source<K, V> source(Source<K, V> loader) {
    return behind.before(loader);
  }

  @Override
  void beforeAction() {
    throw new IllegalStateException(
        ("Cache '%s' is written behind, so a queued value would hide the action's change and then"
                + " overwrite it. Use put or remove.")
            .formatted(parts.settings().name()));
  }

  @Override
  void flush() {
    behind.flush();
  }

  @Override
  boolean hasQueue() {
    return true;
  }

  @Override
  Backlog<K> backlog() {
    return behind.backlog();
  }
}
