package dev.freshet.internal.store;

import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** The embedded store's log, which may be missing. Its array grows only as records arrive. */
final class Ring {
  private static final long[] NO_HASHES = {};
  private static final int FIRST_SIZE = 16;

  private Log.Tail tail = Log.Tail.MISSING;
  private long[] hashes = NO_HASHES;

  synchronized Log.Tail append(List<Key> keys) {
    if (tail.identity() == Log.NONE) {
      return tail;
    }
    long offset = tail.offset();
    for (Key key : keys) {
      int index = indexOf(offset++);
      if (index == hashes.length) {
        hashes = Arrays.copyOf(hashes, Math.max(FIRST_SIZE, 2 * index));
      }
      hashes[index] = key.hash();
    }
    tail = new Log.Tail(tail.identity(), offset, tail.window(), tail.soleReader());
    return tail;
  }

  synchronized Log.Page sync(Log.Tail from, long token, Duration windowIfNew) {
    if (tail.identity() == Log.NONE) {
      tail = new Log.Tail(token, 0, windowIfNew);
    }
    boolean sole = from.soleReader() == token || from.soleReader() == tail.soleReader();
    tail = tail.readOnlyBy(sole ? from.soleReader() : Log.NONE);
    long behind = tail.offset() - from.offset();
    if (from.identity() != tail.identity() || behind < 0 || behind > Log.CAPACITY) {
      return new Log.Page(tail, false, NO_HASHES);
    }
    long[] page = new long[(int) behind];
    for (int i = 0; i < page.length; i++) {
      page[i] = hashes[indexOf(from.offset() + i)];
    }
    return new Log.Page(tail, true, page);
  }

  synchronized void drop() {
    tail = Log.Tail.MISSING;
    hashes = NO_HASHES;
  }

  synchronized Ring copy() {
    Ring copy = new Ring();
    copy.tail = tail;
    copy.hashes = hashes.clone();
    return copy;
  }

  private static int indexOf(long offset) {
    return (int) (offset % Log.CAPACITY);
  }
}
