package dev.freshet.codec;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/**
 * Names a generic type, which a class literal cannot: {@code new TypeRef<List<Product>>() {}}.
 *
 * @param <T> the type to name
 */
public abstract class TypeRef<T> {
  private final Type type;

  /** Captures the type argument of the direct subclass. */
  protected TypeRef() {
    if (!(getClass().getGenericSuperclass() instanceof ParameterizedType parent)
        || parent.getRawType() != TypeRef.class) {
      throw new IllegalArgumentException(
          "This TypeRef has no type argument. Write it as new TypeRef<List<Product>>() {}.");
    }
    this.type = parent.getActualTypeArguments()[0];
  }

  /** The type that was written between the angle brackets. */
  public Type type() {
    return type;
  }

  @Override
  public String toString() {
    return type.getTypeName();
  }
}
