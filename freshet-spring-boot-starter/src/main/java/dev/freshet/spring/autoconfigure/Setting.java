package dev.freshet.spring.autoconfigure;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;

/** Applies a setting so that a wrong value names its property. */
final class Setting {
  private Setting() {}

  static <T> void apply(String property, @Nullable T value, Consumer<T> setter) {
    try {
      if (value != null) {
        setter.accept(value);
      }
    } catch (IllegalArgumentException | IllegalStateException | ArithmeticException e) {
      throw new InvalidConfigurationPropertyValueException(property, value, e.getMessage());
    }
  }
}
