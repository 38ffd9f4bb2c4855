package dev.freshet.internal.value;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.codec.Codec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How the values of one declared type are stored. */
public final class ValueFormat<V> {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final JavaType type;
  private final @Nullable Codec<V> codec;
  private final long id;

  private ValueFormat(JavaType type, @Nullable Codec<V> codec, long id) {
    this.type = type;
    this.codec = codec;
    this.id = id;
  }

  public static <V> ValueFormat<V> of(
      Type declared, @Nullable Codec<V> codec, @Nullable String formatOverride) {
    String name = formatOverride != null ? formatOverride : declared.getTypeName();
    return new ValueFormat<>(JSON.constructType(declared), codec, name.hashCode());
  }

  public long id() {
    return id;
  }

  public Frozen<V> freeze(V value) throws UncacheableException {
    try {
      byte[] bytes = codec != null ? codec.encode(value) : JSON.writeValueAsBytes(value);
      V back = decode(bytes);
      return new Frozen<>(bytes, bytes.length, isShareable(back) ? back : null, null);
    } catch (IOException e) {
      throw new UncacheableException("The value cannot be encoded");
    }
  }

  public Frozen<V> thaw(byte[] payload, int offset) throws UncacheableException {
    byte[] bytes = Arrays.copyOfRange(payload, offset, payload.length);
    try {
      V value = decode(bytes);
      return isShareable(value)
          ? new Frozen<>(null, bytes.length, value, null)
          : new Frozen<>(bytes, bytes.length, null, value);
    } catch (IOException e) {
      throw new UncacheableException("The entry cannot be decoded");
    }
  }

  public V copy(Frozen<V> frozen) {
    V shared = frozen.shared();
    try {
      return shared != null ? shared : decode(frozen.bytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private V decode(byte[] bytes) throws IOException {
    return codec != null ? codec.decode(bytes) : JSON.readValue(bytes, type);
  }

  private static boolean isShareable(Object value) {
    return value instanceof String || value instanceof Long || value instanceof Integer;
  }
}
