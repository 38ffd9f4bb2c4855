package dev.freshet.internal.value;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.codec.TypeRef;
import java.lang.reflect.Type;
import org.assertj.core.api.AbstractThrowableAssert;

/** Sends values through a format the way a load on one node and a read on another do. */
final class Values {
  private static final int HEADER = 3;

  private Values() {}

  static <V> ValueFormat<V> format(Type declared) {
    return ValueFormat.<V>of(declared, null, null).packed();
  }

  static <V> Frozen<V> stored(ValueFormat<V> format, V value) throws UncacheableException {
    byte[] bytes = format.freeze(value).bytes();
    byte[] payload = new byte[HEADER + bytes.length];
    System.arraycopy(bytes, 0, payload, HEADER, bytes.length);
    return format.thaw(payload, HEADER);
  }

  static <V> V trip(V value) throws UncacheableException {
    return stored(format(value.getClass()), value).take();
  }

  static <V> V trip(TypeRef<V> declared, V value) throws UncacheableException {
    return stored(format(declared.type()), value).take();
  }

  static AbstractThrowableAssert<?, ?> assertRefused(Object value) {
    return assertRefused(format(value.getClass()), value);
  }

  static <V> AbstractThrowableAssert<?, ?> assertRefused(ValueFormat<V> format, V value) {
    return assertThatThrownBy(() -> format.freeze(value))
        .isInstanceOf(UncacheableException.class)
        .hasNoCause()
        .hasMessageNotContaining("secret");
  }
}
