package dev.freshet.cdc;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The mapped columns of a row, as it was before a change or is after it. */
public final class Row {
  private final Map<String, @Nullable Object> values;

  Row(Map<String, @Nullable Object> values) {
    this.values = values;
  }

  /**
   * Returns a column's value, which is null for SQL's NULL. A number comes as any of {@code Short},
   * {@code Integer}, {@code Long}, {@code BigInteger} and {@code BigDecimal} that holds it exactly.
   * The other types are {@code String}, {@code Boolean}, {@code UUID}, {@code byte[]}, {@code
   * Float}, {@code Double}, {@code LocalDate}, {@code LocalDateTime} and {@code Instant}.
   *
   * @throws IllegalArgumentException if the mapping does not name the column, or it has another
   *     type
   */
  public <T> @Nullable T get(String column, Class<T> type) {
    if (!values.containsKey(column)) {
      throw new IllegalArgumentException(
          "The mapping has no column '%s', only %s. Add it to Mapping.from."
              .formatted(column, values.keySet()));
    }
    Object value = values.get(column);
    Object converted = value == null || type.isInstance(value) ? value : convert(value, type);
    if (converted != null && !type.isInstance(converted)) {
      throw new IllegalArgumentException(
          "Column '%s' is a %s, not a %s."
              .formatted(column, converted.getClass().getSimpleName(), type.getSimpleName()));
    }
    return type.cast(converted);
  }

  List<@Nullable Object> values() {
    return new ArrayList<>(values.values());
  }

  private static Object convert(Object value, Class<?> type) {
    if (value instanceof Long || value instanceof BigDecimal) {
      return convertNumber(new BigDecimal(value.toString()), type);
    } else if (type == UUID.class && value instanceof String text) {
      return UUID.fromString(text);
    } else if (type == UUID.class && value instanceof byte[] bytes && bytes.length == 16) {
      return Spellings.uuid(bytes);
    }
    return value;
  }

  private static Object convertNumber(BigDecimal number, Class<?> type) {
    if (type == Long.class) {
      return number.longValueExact();
    } else if (type == Integer.class) {
      return number.intValueExact();
    } else if (type == Short.class) {
      return number.shortValueExact();
    } else if (type == Boolean.class) {
      return number.signum() != 0; // MariaDB's BOOLEAN is a TINYINT.
    }
    return type == BigInteger.class ? number.toBigIntegerExact() : number;
  }
}
