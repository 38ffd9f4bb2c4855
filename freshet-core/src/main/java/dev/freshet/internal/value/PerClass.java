package dev.freshet.internal.value;

import java.util.function.Function;

/** Remembers what was worked out about a class. */
public final class PerClass {
  private PerClass() {}

  public static <T> ClassValue<T> compute(Function<Class<?>, T> function) {
    return new ClassValue<>() {
      @Override
      protected T computeValue(Class<?> type) {
        return function.apply(type);
      }
    };
  }
}
