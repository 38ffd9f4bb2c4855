package dev.freshet.behind;

import java.util.Map;
import java.util.Set;

/**
 * What a write-behind {@code Writer} may implement as well, so that a flusher that was paused can
 * never overwrite a newer row. Flushers then call only these methods.
 */
public interface FencedWriter<K, V> extends Fenced {
  /**
   * Passes the fence and makes the changes, in one transaction.
   *
   * @return false, with nothing changed, if the fence was shut
   */
  boolean write(Fence fence, Map<K, V> puts, Set<K> removes) throws Exception;
}
