package dev.freshet.internal.read;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A user's loader, of either kind. It may throw a checked exception without declaring it. */
public interface Source<K, V> {
  /** Loads the keys, leaving out the absent ones. Gets one key at a time unless it is bulk. */
  Map<? extends K, ? extends @Nullable V> load(List<K> keys);

  default boolean isBulk() {
    return false;
  }

  /** A source that takes its work in the same portions as this one, and hands it to the other. */
  default Source<K, V> through(Source<K, V> other) {
    boolean bulk = isBulk();
    return new Source<>() {
      @Override
      public Map<? extends K, ? extends @Nullable V> load(List<K> keys) {
        return other.load(keys);
      }

      @Override
      public boolean isBulk() {
        return bulk;
      }
    };
  }

  /** Groups the work into calls of this loader. */
  default <T> List<List<T>> split(List<T> work) {
    if (work.isEmpty()) {
      return List.of();
    }
    return isBulk() || work.size() == 1 ? List.of(work) : work.stream().map(List::of).toList();
  }
}
