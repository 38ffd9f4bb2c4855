package dev.freshet.internal.value;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A value in a form that no caller can change: an immutable instance, or bytes to copy from. */
public final class Frozen<V> {
  private final byte @Nullable [] bytes;
  private final int size;
  private final @Nullable V shared;
  private @Nullable V spare;

  Frozen(byte @Nullable [] bytes, int size, @Nullable V shared, @Nullable V spare) {
    this.bytes = bytes;
    this.size = size;
    this.shared = shared;
    this.spare = spare;
  }

  /** What goes to the store. Only for the result of {@link ValueFormat#freeze}. Do not modify. */
  public byte[] bytes() {
    return requireNonNull(bytes, "a thawed or compacted immutable value keeps no bytes");
  }

  /** The encoded length. */
  public int size() {
    return size;
  }

  /** The instance that every caller may have, or null if the value is mutable. */
  public @Nullable V shared() {
    return shared;
  }

  /** This value for the near tier to keep: without its bytes, if the instance is shared. */
  public Frozen<V> compact() {
    return shared == null || bytes == null ? this : new Frozen<>(null, size, shared, null);
  }

  /** Hands over what {@link ValueFormat#thaw} decoded. Call it once, before publishing this. */
  public V take() {
    V taken = shared != null ? shared : spare;
    spare = null;
    return requireNonNull(taken, "take() is for one call, right after thaw");
  }
}
