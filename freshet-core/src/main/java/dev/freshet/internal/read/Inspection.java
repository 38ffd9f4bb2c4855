package dev.freshet.internal.read;

import dev.freshet.internal.node.Keys;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stored value as an operator sees it, without its class.
 *
 * @param timeLeft negative once it is kept only for staleIfError
 * @param age null unless the cache is audited or refreshed ahead
 * @param stamps whether each tag or entry that it rests on is still as it was at its load
 * @param value null for the absence of a row
 * @param legend the names that the value's bytes leave out
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared or modified.
public record Inspection(
    long format,
    Duration timeLeft,
    @Nullable Duration age,
    Map<Key, Boolean> stamps,
    byte @Nullable [] value,
    List<String> legend) {

  /** Changes nothing. Returns null if the value is not in a layout that this release reads. */
  public static @Nullable Inspection of(Store store, Key name, Entry.Value entry) {
    ByteBuffer payload = ByteBuffer.wrap(entry.payload());
    Header header = Header.read(payload, store.copyFor(Keys.widen(name), name));
    if (header == null) {
      return null;
    }
    List<Entry> current = store.fetch(header.stamps().stream().map(Stamp::key).toList());
    Map<Key, Boolean> stamps = new LinkedHashMap<>();
    for (int i = 0; i < current.size(); i++) {
      Stamp stamp = header.stamps().get(i);
      stamps.put(
          stamp.key(), current.get(i) instanceof Entry.Value now && now.token() == stamp.token());
    }
    Duration left = entry.timeLeft().minusNanos(header.grace());
    return new Inspection(
        header.format(),
        left,
        header.life() == 0 ? null : Duration.ofNanos(header.life()).minus(left),
        stamps,
        header.absent()
            ? null
            : Arrays.copyOfRange(entry.payload(), payload.position(), payload.limit()),
        Legend.read(store, Keys.widen(name), header.format()));
  }
}
