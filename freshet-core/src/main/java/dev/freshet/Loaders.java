package dev.freshet;

import dev.freshet.internal.read.Failures;
import dev.freshet.internal.read.Source;
import dev.freshet.internal.write.Changes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Adapts users' callbacks to the protocol, letting their checked exceptions through unchanged. */
final class Loaders {
  private Loaders() {}

  static <K, V> Source<K, V> single(Loader<? super K, ? extends V, ?> loader) {
    Arguments.present(loader, "The loader");
    return keys -> {
      try {
        return Collections.singletonMap(keys.get(0), loader.load(keys.get(0)));
      } catch (Exception e) {
        throw Failures.rethrow(e);
      }
    };
  }

  static <K, V> Source<K, V> bulk(BulkLoader<K, V, ?> loader) {
    Arguments.present(loader, "The bulk loader");
    return new Source<>() {
      @Override
      public Map<? extends K, ? extends V> load(List<K> keys) {
        Map<? extends K, ? extends V> values = call(() -> loader.loadAll(keys));
        if (values == null) {
          throw new NullPointerException(
              "A bulk loader returned null. Return an empty map when no row is found.");
        }
        return values;
      }

      @Override
      public boolean isBulk() {
        return true;
      }
    };
  }

  static <T extends @Nullable Object> Supplier<T> supplier(Call<T, ?> action) {
    Arguments.present(action, "The action");
    return () -> call(action);
  }

  static Supplier<Boolean> supplier(Action<?> action) {
    Arguments.present(action, "The action");
    return supplier(
        () -> {
          action.run();
          return true;
        });
  }

  /** Calls the batch forms only for batches. */
  static <K, V> void write(Writer<K, V> writer, Changes<K, V> changes) {
    try {
      if (changes.puts().size() == 1) {
        Map.Entry<K, V> row = changes.puts().entrySet().iterator().next();
        writer.put(row.getKey(), row.getValue());
      } else if (!changes.puts().isEmpty()) {
        writer.putAll(changes.puts());
      }
      if (changes.removes().size() == 1) {
        writer.remove(changes.removes().iterator().next());
      } else if (!changes.removes().isEmpty()) {
        writer.removeAll(changes.removes());
      }
    } catch (Exception e) {
      throw Failures.rethrow(e);
    }
  }

  private static <T extends @Nullable Object> T call(Call<T, ?> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw Failures.rethrow(e);
    }
  }
}
