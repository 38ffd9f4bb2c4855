package dev.freshet.codec;

import java.io.IOException;

/**
 * Turns a cache's values into bytes and back, in place of the built-in encoding.
 *
 * <p>Implementations must be thread-safe. The codec's class name is part of the format id, so
 * entries written by another codec are misses.
 *
 * @param <V> the type of the values
 */
public interface Codec<V> {
  /** Encodes a value. If this throws, the value is returned to its caller but not cached. */
  byte[] encode(V value) throws IOException;

  /** Decodes a new instance, never null. If this throws, the entry counts as a miss. */
  V decode(byte[] bytes) throws IOException;

  /**
   * Whether this codec vouches that it never loses data. By default it does not: each loaded value
   * is decoded again and cached only if every field matches. Return true for classes whose fields
   * differ between equal instances, such as Protocol Buffers messages, which remember their size.
   */
  default boolean isLossless() {
    return false;
  }
}
