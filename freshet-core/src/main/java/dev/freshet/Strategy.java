package dev.freshet;

import dev.freshet.internal.read.Reader;
import dev.freshet.internal.read.Settings;
import dev.freshet.internal.read.Source;
import dev.freshet.internal.write.Changes;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.WriteRule;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** How a cache's puts reach the database. By itself, the strategy of a cache with no writer. */
class Strategy<K, V> {
  /** A cache that is defined, for its strategy to build on. */
  record Parts<K, V>(
      Freshet freshet,
      Settings<K, V> settings,
      WriteRule rule,
      Reader<K, V> reader,
      @Nullable Source<K, V> loader) {

    Targets targets(Collection<? extends K> keys) {
      return Targets.of(Arguments.present(keys, "keys").stream().map(reader::name).toList(), rule);
    }
  }

  /** What a builder was told. */
  interface Choice<K, V> {
    Strategy<K, V> start(Parts<K, V> parts);
  }

  final Parts<K, V> parts;

  Strategy(Parts<K, V> parts) {
    this.parts = parts;
  }

  void apply(Changes<K, V> changes) {
    throw new IllegalStateException(
        "Cache '%s' has no writer. Build it with one, or change the row inside write(key, action)."
            .formatted(parts.settings().name()));
  }
}
