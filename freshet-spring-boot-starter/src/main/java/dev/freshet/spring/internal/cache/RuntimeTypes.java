package dev.freshet.spring.internal.cache;

import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/**
 * Guesses a declared type from a value. A wrong guess is found when storing, and stores nothing.
 */
final class RuntimeTypes {
  private static final int MAX_DEPTH = 8;

  private RuntimeTypes() {}

  static Type of(@Nullable Object value) {
    return of(value, 0).getType();
  }

  private static ResolvableType of(@Nullable Object value, int depth) {
    if (value == null || depth > MAX_DEPTH) {
      return ResolvableType.forClass(Object.class);
    } else if (value instanceof List<?> list) {
      return ResolvableType.forClassWithGenerics(List.class, ofParts(list, depth));
    } else if (value instanceof Set<?> set) {
      return ResolvableType.forClassWithGenerics(Set.class, ofParts(set, depth));
    } else if (value instanceof Map<?, ?> map) {
      return ResolvableType.forClassWithGenerics(
          Map.class, ofParts(map.keySet(), depth), ofParts(map.values(), depth));
    }
    return ResolvableType.forClass(
        value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
  }

  private static ResolvableType ofParts(Collection<?> parts, int depth) {
    List<?> present = parts.stream().filter(Objects::nonNull).toList();
    boolean alike = present.stream().map(Object::getClass).distinct().count() == 1;
    return of(alike ? present.get(0) : null, depth + 1);
  }
}
