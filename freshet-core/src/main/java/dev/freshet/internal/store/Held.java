package dev.freshet.internal.store;

import dev.freshet.spi.Entry;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry as the embedded store keeps it: immutable, with deadlines on the store's clock. */
sealed interface Held {
  /** How many nanoseconds it has left. Zero or less once it has expired. */
  long nanosLeft(long now);

  /** What a step answers for it. */
  Entry toEntry(long now);

  record Lease(long token, long deadline) implements Held {
    @Override
    public long nanosLeft(long now) {
      return deadline - now;
    }

    @Override
    public Entry toEntry(long now) {
      return new Entry.Leased(token);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // See Entry.Value.
  record Value(long token, byte[] payload, long deadline) implements Held {
    @Override
    public long nanosLeft(long now) {
      return deadline - now;
    }

    @Override
    public Entry toEntry(long now) {
      return new Entry.Value(token, payload, Duration.ofNanos(nanosLeft(now)));
    }
  }

  /** Each writer's id, with its deadline. */
  record Mark(Map<Long, Long> deadlines) implements Held {
    static final Mark EMPTY = new Mark(Map.of());

    @Override
    public long nanosLeft(long now) {
      return deadlines.values().stream().mapToLong(deadline -> deadline - now).max().orElse(0);
    }

    @Override
    public Entry toEntry(long now) {
      return Entry.WRITING;
    }

    boolean has(long writer, long now) {
      Long deadline = deadlines.get(writer);
      return deadline != null && deadline - now > 0;
    }

    Mark with(long writer, long deadline, long now) {
      Map<Long, Long> next = unexpired(now);
      next.put(writer, deadline);
      return new Mark(next);
    }

    @Nullable Mark without(long writer, long now) {
      Map<Long, Long> next = unexpired(now);
      next.remove(writer);
      return next.isEmpty() ? null : new Mark(next);
    }

    private Map<Long, Long> unexpired(long now) {
      Map<Long, Long> next = new HashMap<>(deadlines);
      next.values().removeIf(deadline -> deadline - now <= 0);
      return next;
    }
  }
}
