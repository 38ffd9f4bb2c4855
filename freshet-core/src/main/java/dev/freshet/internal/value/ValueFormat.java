package dev.freshet.internal.value;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.freshet.codec.Codec;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one declared type are stored. Thread-safe.
 *
 * <p>No encoding is taken on trust. A loaded value is encoded, decoded, and compared with its
 * original, and only then cached. Callers get decoded instances, never the original, which the
 * loader may still hold.
 */
public final class ValueFormat<V> {
  private static final LoadingCache<Type, Analysis> ANALYSES =
      Caffeine.newBuilder().maximumSize(1024).executor(Runnable::run).build(Analysis::of);

  private final Analysis type;
  private final Wire wire;
  private final @Nullable Codec<V> codec;
  private final long id;

  /** All that follows from the declared type alone. */
  private record Analysis(String name, long shape, Wire wire, Optional<Class<?>> unusable) {
    static Analysis of(Type declared) {
      Type boxed =
          declared instanceof Class<?> raw
              ? MethodType.methodType(raw).wrap().returnType()
              : declared;
      JavaType type = TypeFactory.defaultInstance().constructType(boxed);
      Shape shape = new Shape(type);
      Wire wire = new Wire(type, (int) hash(shape.layout()));
      return new Analysis(
          type.getRawClass().getSimpleName(),
          hash(shape.layout() + '\n' + shape.classNames()),
          wire,
          wire.findUnusable());
    }
  }

  private ValueFormat(Analysis type, @Nullable Codec<V> codec, @Nullable String formatOverride) {
    this.type = type;
    this.wire = type.wire();
    this.codec = codec;
    String encoding = codec != null ? codec.getClass().getName() : Wire.VERSION;
    String shape = formatOverride != null ? "named " + formatOverride : "shape " + type.shape();
    this.id = hash(encoding + '\n' + shape);
  }

  private ValueFormat(ValueFormat<V> original, Wire wire, String purpose) {
    this.type = original.type;
    this.wire = wire;
    this.codec = original.codec;
    this.id = hash(original.id + " " + purpose);
  }

  /**
   * Returns the format of a declared type.
   *
   * @param codec replaces the built-in encoding
   * @param formatOverride replaces the type's shape in the {@link #id}
   * @throws IllegalArgumentException if no value of the type could be cached
   */
  public static <V> ValueFormat<V> of(
      Type declared, @Nullable Codec<V> codec, @Nullable String formatOverride) {
    Analysis type = ANALYSES.get(declared);
    if (codec == null && type.unusable().isPresent()) {
      Class<?> unusable = type.unusable().get();
      throw new IllegalArgumentException(
          "Cannot cache %s: %s %s. Declare a record, a plain class or a sealed type, or give the cache a codec."
              .formatted(
                  declared.getTypeName(), unusable.getName(), Fields.of(unusable).obstacle()));
    }
    return new ValueFormat<>(type, codec, formatOverride);
  }

  /** Every class from outside the JDK that a cached value of the declared type can hold. */
  public static List<Class<?>> classesIn(Type declared) {
    return new Shape(TypeFactory.defaultInstance().constructType(declared)).classes();
  }

  private static long hash(String text) {
    return ByteBuffer.wrap(Digest.sha256(text)).getLong();
  }

  /** Equal on two JVMs if they use the same encoding and the same shape or override. */
  public long id() {
    return id;
  }

  /** The same encoding under another id, so that each one's entries are misses for the other. */
  public ValueFormat<V> apart(String purpose) {
    return new ValueFormat<>(this, wire, purpose);
  }

  /**
   * A smaller and quicker encoding, for values that can be loaded again: it leaves out the names in
   * the {@link #legend}, so it cannot be {@linkplain #decodeByName decoded by name}.
   */
  public ValueFormat<V> packed() {
    Wire packed = codec == null ? wire.packed() : wire;
    return packed.legend().isEmpty()
        ? this
        : new ValueFormat<>(this, packed, "packed " + packed.legend());
  }

  /** The names of a value's fields, if its bytes lack them. */
  public List<String> legend() {
    return wire.legend();
  }

  public boolean hasCodec() {
    return codec != null;
  }

  /** Encodes a freshly loaded value and proves that it comes back whole. */
  public Frozen<V> freeze(V value) throws UncacheableException {
    try {
      // A codec may return an array that belongs to the value.
      byte[] bytes = codec != null ? codec.encode(value).clone() : wire.encode(value);
      V copy = decode(bytes, 0);
      if (codec == null || !codec.isLossless()) {
        Comparison.requireSame(value, copy);
      }
      return new Frozen<>(bytes, bytes.length, Immutability.isDeep(copy) ? copy : null, null);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // The stack can overflow in a codec or a hashCode that follows a cycle.
      throw new UncacheableException(
          "Cannot cache",
          type.name(),
          e,
          "Check that the constructors and any codec accept the value, or cache a record of the data.");
    }
  }

  /** Decodes bytes from the store, from the offset to the end. Keeps no reference to the array. */
  public Frozen<V> thaw(byte[] payload, int offset) throws UncacheableException {
    try {
      V value = decode(payload, offset);
      int size = payload.length - offset;
      return Immutability.isDeep(value)
          ? new Frozen<>(null, size, value, null)
          : new Frozen<>(Arrays.copyOfRange(payload, offset, payload.length), size, null, value);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw undecodable(e);
    }
  }

  /**
   * Decodes bytes that cannot be loaded again, and that another release may have written. Fields
   * are matched by name: one that is gone is skipped, and a new one keeps its default.
   */
  @SuppressWarnings("unchecked") // The wire decodes by the type that V was declared as.
  public V decodeByName(byte[] bytes) throws UncacheableException {
    try {
      return present(codec != null ? codec.decode(bytes) : (V) wire.decodeByName(bytes));
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw new UncacheableException(
          "Cannot decode a queued", type.name(), e, "Replay it on the release that queued it.");
    }
  }

  /**
   * Returns the shared instance, or else a new copy, or null if a constructor or codec now rejects
   * what it accepted before.
   */
  public @Nullable V copy(Frozen<V> frozen) {
    V shared = frozen.shared();
    try {
      return shared != null ? shared : decode(frozen.bytes(), 0);
    } catch (IOException | RuntimeException e) {
      return null;
    }
  }

  /** The paths of the fields in which a later value differs from an earlier. Null is no row. */
  public Set<String> differences(@Nullable V earlier, @Nullable V later)
      throws UncacheableException {
    if (earlier == null) {
      return later == null ? Set.of() : Set.of("(inserted)");
    } else if (later == null) {
      return Set.of("(deleted)");
    }
    byte[] earlierBytes = freeze(earlier).bytes();
    if (Arrays.equals(earlierBytes, freeze(later).bytes())) {
      return Set.of();
    } else if (codec != null && codec.isLossless()) {
      // Its values' fields may differ between equal instances.
      return earlier.equals(later) ? Set.of() : Set.of(Differences.WHOLE);
    }
    try {
      return Differences.between(earlier, later);
    } catch (Refusal e) {
      throw new UncacheableException("Cannot compare", type.name(), e, "");
    }
  }

  /**
   * Shows a stored value as JSON, with no need for its class.
   *
   * @param legend that of its format; if none is given, a packed value shows as an array
   * @throws IOException if the bytes are not in the built-in encoding
   */
  public static String toJson(byte[] bytes, List<String> legend) throws IOException {
    return Wire.toJson(bytes, legend);
  }

  @SuppressWarnings("unchecked") // The wire decodes by the type that V was declared as.
  private V decode(byte[] bytes, int offset) throws IOException {
    return present(
        codec != null
            ? codec.decode(Arrays.copyOfRange(bytes, offset, bytes.length))
            : (V) wire.decode(bytes, offset));
  }

  private V present(@Nullable V value) throws Refusal {
    if (value == null) {
      throw new Refusal("it decodes to null. A codec must return an instance or throw.");
    }
    return value;
  }

  private UncacheableException undecodable(Throwable failure) {
    return new UncacheableException(
        "Cannot decode a stored",
        type.name(),
        failure,
        "If the meaning of a field has changed, give the format a new name.");
  }
}
