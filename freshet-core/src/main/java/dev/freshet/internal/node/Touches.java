package dev.freshet.internal.node;

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The node's memory of the log: answers "was this key written after position p?" without a lock.
 *
 * <p>Records sit in a ring, numbered by a position that only grows, whatever happens to the log
 * itself. Each links to the previous record of its stripe, so a question follows one short chain,
 * usually of no records. When the chain leaves the ring, the answer is yes.
 *
 * <p>Nothing is ever removed from the near tier on a write. A near entry remembers the position
 * from before it was fetched and asks here on each hit, so admitting it cannot race with a sync.
 */
final class Touches {
  private static final int FIRST_SIZE = 64;

  private final int maxSize;

  private volatile Ring ring = new Ring(FIRST_SIZE);
  private volatile long position;

  /** Positions up to here may be in the middle of being written. */
  private volatile long claimed;

  /** Every key counts as touched at this position. */
  private volatile long floor;

  /** Remembers at least {@code maxSize} records, which must be a power of two. */
  Touches(int maxSize) {
    this.maxSize = maxSize;
  }

  long position() {
    return position;
  }

  /** Whether a record of the hash after the position is due by this time. */
  boolean dueSince(long hash, long since, long time) {
    if (since < floor) {
      return true;
    }
    Ring current = ring;
    long at = current.heads.get(current.stripe(hash));
    while (at > since) {
      int slot = current.slot(at);
      long found = current.hashes.get(slot);
      boolean isDue = found == hash && current.dues.get(slot) <= time;
      long previous = current.previous.get(slot);
      boolean overwritten = claimed - at >= current.size;
      if (isDue || overwritten) {
        return true;
      }
      at = previous;
    }
    return false;
  }

  /** Adds records, whose writes cannot return before {@code due}. */
  synchronized void touch(long[] hashes, long due) {
    if (hashes.length == 0) {
      return;
    }
    long next = position;
    long last = next + hashes.length;
    Ring target = ringFor(last);
    claimed = last;
    for (long hash : hashes) {
      target.add(++next, hash, due);
    }
    position = last;
  }

  synchronized void touchAll() {
    long next = position + 1;
    claimed = next;
    floor = next;
    position = next;
  }

  /** Grows the ring before it first wraps, so that a node with few writes stays small. */
  private Ring ringFor(long last) {
    Ring old = ring;
    if (last < old.size || old.size >= maxSize) {
      return old;
    }
    var grown = new Ring((int) Math.min(maxSize, Long.highestOneBit(last) * 4));
    for (long at = floor + 1; at <= position; at++) {
      grown.add(at, old.hashes.get(old.slot(at)), old.dues.get(old.slot(at)));
    }
    ring = grown;
    return grown;
  }

  private static final class Ring {
    final int size;
    final AtomicLongArray heads;
    final AtomicLongArray hashes;
    final AtomicLongArray dues;
    final AtomicLongArray previous;

    Ring(int size) {
      this.size = size;
      this.heads = new AtomicLongArray(size);
      this.hashes = new AtomicLongArray(size);
      this.dues = new AtomicLongArray(size);
      this.previous = new AtomicLongArray(size);
    }

    int slot(long position) {
      return (int) position & (size - 1);
    }

    int stripe(long hash) {
      return Long.hashCode(hash) & (size - 1);
    }

    void add(long position, long hash, long due) {
      int stripe = stripe(hash);
      hashes.setRelease(slot(position), hash);
      dues.setRelease(slot(position), due);
      previous.setRelease(slot(position), heads.get(stripe));
      heads.setRelease(stripe, position);
    }
  }
}
