package dev.freshet.internal.write;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Rows to put and keys to remove. No key is in both. */
public record Changes<K, V>(Map<K, V> puts, Set<K> removes) {
  public List<K> keys() {
    List<K> keys = new ArrayList<>(puts.keySet());
    keys.addAll(removes);
    return keys;
  }

  public boolean isEmpty() {
    return puts.isEmpty() && removes.isEmpty();
  }
}
