package dev.freshet.internal.behind;

import dev.freshet.internal.read.Reader;
import dev.freshet.internal.value.UncacheableException;
import dev.freshet.internal.value.ValueFormat;
import dev.freshet.spi.Key;
import dev.freshet.spi.WriteQueue.Change;

/** Carries a cache's keys through its queue. */
final class QueuedKeys<K> {
  private final ValueFormat<K> format;
  private final Reader<K, ?> reader;

  QueuedKeys(Class<K> type, Reader<K, ?> reader) {
    this.format = ValueFormat.of(type, null, null);
    this.reader = reader;
  }

  Key entry(K key) {
    return reader.name(key);
  }

  Change change(K key, byte kind, long valueFormat, byte[] value, long delta) {
    Key entry = entry(key);
    try {
      var payload = new Payload(kind, valueFormat, format.freeze(key).bytes(), value);
      return new Change(entry, payload.toBytes(), delta);
    } catch (UncacheableException e) {
      throw new IllegalArgumentException("The key cannot be queued. " + e.getMessage(), e);
    }
  }

  K decode(Key entry, Payload payload) throws Undecodable {
    try {
      K key = format.decodeByName(payload.key());
      // A key that has gained or lost a field could lead to another row.
      if (entry(key).equals(entry)) {
        return key;
      }
    } catch (UncacheableException | IllegalArgumentException e) {
      // The same advice holds.
    }
    throw new Undecodable("Its key is of another type. Replay it on the release that queued it.");
  }
}
