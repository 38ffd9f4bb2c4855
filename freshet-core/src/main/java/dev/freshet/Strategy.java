package dev.freshet;

import dev.freshet.behind.Backlog;
import dev.freshet.internal.behind.WriteBehind;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.read.Settings;
import dev.freshet.internal.read.Source;
import dev.freshet.internal.value.ValueFormat;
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
      Class<K> keyType,
      ValueFormat<V> values,
      Settings<K, V> settings,
      WriteRule rule,
      Reader<K, V> reader,
      @Nullable Source<K, V> loader,
      boolean isNew) {

    WriteBehind.Subject<K, V> subject() {
      return new WriteBehind.Subject<>(keyType, values, settings, rule, reader);
    }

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

  /** What reads use in the loader's place. */
  Source<K, V> source(Source<K, V> loader) {
    return loader;
  }

  /** Called before an action that changes rows by itself. */
  void beforeAction() {}

  void flush() {}

  boolean hasQueue() {
    return false;
  }

  Backlog<K> backlog() {
    throw new IllegalStateException(
        "Cache '" + parts.settings().name() + "' has no queue. Build it with writeBehind.");
  }
}
