package dev.freshet.internal.behind;

import dev.freshet.internal.value.UncacheableException;
import dev.freshet.internal.value.ValueFormat;
import dev.freshet.spi.WriteQueue.Change;
import org.jspecify.annotations.Nullable;

/** Carries a cache's puts and removes through its queue. */
final class QueuedRows<K, V> {
  private static final byte[] NO_BYTES = {};

  final QueuedKeys<K> keys;
  private final ValueFormat<V> values;
  private final byte putKind;
  private final int maxValueBytes;

  QueuedRows(QueuedKeys<K> keys, ValueFormat<V> values, int maxValueBytes) {
    this.keys = keys;
    this.values = values;
    this.putKind = values.hasCodec() ? Payload.CODED_PUT : Payload.PUT;
    this.maxValueBytes = maxValueBytes;
  }

  long format() {
    return values.id();
  }

  Change put(K key, V value) {
    byte[] bytes;
    try {
      bytes = values.freeze(value).bytes();
    } catch (UncacheableException e) {
      throw new IllegalArgumentException("The value cannot be queued. " + e.getMessage(), e);
    }
    if (bytes.length > maxValueBytes) {
      throw new IllegalArgumentException(
          "The value cannot be queued: it takes %d bytes, and maxValueBytes is %d. Raise that."
              .formatted(bytes.length, maxValueBytes));
    }
    return keys.change(key, putKind, format(), bytes, 0);
  }

  Change remove(K key) {
    return keys.change(key, Payload.REMOVE, format(), NO_BYTES, 0);
  }

  /** Returns null for a remove. */
  @Nullable V value(Payload payload) throws Undecodable {
    if (payload.kind() == Payload.REMOVE) {
      return null;
    }
    if (payload.kind() != putKind) {
      throw new Undecodable("It was queued with another codec, or by a counter of this name.");
    }
    try {
      return values.decodeByName(payload.value());
    } catch (UncacheableException e) {
      throw new Undecodable(String.valueOf(e.getMessage()));
    }
  }
}
