package dev.freshet.redis;

import dev.freshet.spi.Entry;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a request.
 *
 * @param value as Jedis decodes it, or the error with which a Cluster turned the request away
 * @param epoch the one whose state counts
 * @param server what the server said of itself after the request
 */
record Reply(@Nullable Object value, long epoch, ServerState server) {
  Object required() {
    return Objects.requireNonNull(value);
  }

  List<?> list() {
    return (List<?>) required();
  }

  void addEntriesTo(List<Entry> entries) {
    for (Object stored : list()) {
      entries.add(entry(stored));
    }
  }

  Entry entry(@Nullable Object stored) {
    return Layout.entry(stored, epoch, server.nowMillis());
  }
}
