package dev.freshet;

import static java.util.Objects.requireNonNull;

import dev.freshet.internal.through.WriteThrough;
import dev.freshet.internal.write.Changes;
import java.util.List;

/** Joins a cache to {@link WriteThrough}. */
final class ThroughStrategy<K, V> extends Strategy<K, V> {
  private final Writer<K, V> writer;
  private final WriteThrough<K, V> through;

  ThroughStrategy(Parts<K, V> parts, Writer<K, V> writer) {
    super(parts);
    Freshet freshet = parts.freshet();
    this.writer = writer;
    this.through =
        new WriteThrough<>(
            freshet.node,
            freshet.transactions,
            freshet.reads,
            parts.reader().warmer(requireNonNull(parts.loader())),
            parts.settings().name());
  }

  @Override
  void apply(Changes<K, V> changes) {
    List<K> keys = changes.keys();
    through.write(
        parts.targets(keys),
        parts.settings().caches() ? keys : List.of(),
        () -> Loaders.write(writer, changes));
  }
}
