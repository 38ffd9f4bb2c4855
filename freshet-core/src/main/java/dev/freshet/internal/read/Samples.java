package dev.freshet.internal.read;

import java.util.Collections;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * The keys that an audit goes through: those in the near tier or, without one, the latest to be
 * read. It learns of them as they enter the near tier, so a near hit does nothing for it.
 */
final class Samples<K> {
  private static final int SLOTS = 4_096;

  private record Read<K>(K key, long expiresAt) {}

  private final boolean wanted;
  private final NearTier<?> near;
  private final @Nullable AtomicReferenceArray<Read<K>> latest;

  // These two belong to the audit's thread.
  private Iterator<? extends Copy<?>> round = Collections.emptyIterator();
  private int slot;

  Samples(Settings<K, ?> settings, NearTier<?> near) {
    this.wanted = settings.audited();
    this.near = near;
    this.latest = wanted && settings.nearSize() == 0 ? new AtomicReferenceArray<>(SLOTS) : null;
  }

  /** Call before the copy goes to the near tier. */
  void add(K key, Copy<?> copy) {
    if (latest != null) {
      latest.lazySet(Math.floorMod(copy.key.hash(), SLOTS), new Read<>(key, copy.expiresAt));
    } else if (wanted) {
      copy.usersKey = key;
    }
  }

  /** Returns null if it comes upon no unexpired key in a bounded search. */
  @Nullable K next(long now) {
    return latest != null ? nextRead(latest, now) : nextNear(now);
  }

  private @Nullable K nextRead(AtomicReferenceArray<Read<K>> reads, long now) {
    for (int i = 0; i < SLOTS; i++) {
      slot = (slot + 1) % SLOTS;
      Read<K> read = reads.get(slot);
      if (read != null && now < read.expiresAt()) {
        return read.key();
      }
    }
    return null;
  }

  @SuppressWarnings("unchecked") // Only add() sets the field.
  private @Nullable K nextNear(long now) {
    if (!round.hasNext()) {
      round = near.iterator();
    }
    for (int i = 0; i < SLOTS && round.hasNext(); i++) {
      Copy<?> copy = round.next();
      if (now < copy.expiresAt) {
        return (K) copy.usersKey;
      }
    }
    return null;
  }
}
