package dev.freshet.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.debezium.data.VariableScaleDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Turns Debezium's forms of a column's value into Java's. */
final class Values {
  /** A value that the change log left out, or whose type has no Java form here. */
  static final Object UNKNOWN = new Object();

  /** What Debezium puts in place of a TOASTed value that did not change. */
  private static final String PLACEHOLDER = "__debezium_unavailable_value";

  private static final byte[] PLACEHOLDER_BYTES = PLACEHOLDER.getBytes(UTF_8);

  private Values() {}

  static @Nullable Object of(Struct row, String column) {
    Field field = row.schema().field(column);
    if (field == null) {
      return UNKNOWN;
    }
    // Struct.get would put the column's default in place of NULL.
    Object value = row.getWithoutDefault(column);
    if (value == null) {
      return null;
    } else if (value.equals(PLACEHOLDER)) {
      return UNKNOWN;
    }
    return switch (Objects.toString(field.schema().name(), "")) {
      case "", "io.debezium.data.Enum", "io.debezium.time.Year" -> plain(value);
      case "org.apache.kafka.connect.data.Decimal" -> value;
      case "io.debezium.data.VariableScaleDecimal" ->
          VariableScaleDecimal.toLogical((Struct) value).getWrappedValue();
      case "io.debezium.data.Uuid" -> UUID.fromString((String) value);
      case "io.debezium.time.Date" -> LocalDate.ofEpochDay((Integer) value);
      case "io.debezium.time.Timestamp" -> sinceEpoch((Long) value, ChronoUnit.MILLIS);
      case "io.debezium.time.MicroTimestamp" -> sinceEpoch((Long) value, ChronoUnit.MICROS);
      case "io.debezium.time.ZonedTimestamp" -> OffsetDateTime.parse((String) value).toInstant();
      default -> UNKNOWN;
    };
  }

  private static Object plain(Object value) {
    if (value instanceof Byte || value instanceof Short || value instanceof Integer) {
      return ((Number) value).longValue();
    } else if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return plain(bytes);
    } else if (value instanceof byte[] bytes) {
      return Arrays.equals(bytes, PLACEHOLDER_BYTES) ? UNKNOWN : bytes;
    }
    return value instanceof Collection || value instanceof Map ? UNKNOWN : value;
  }

  private static LocalDateTime sinceEpoch(long amount, ChronoUnit unit) {
    return LocalDateTime.ofInstant(Instant.EPOCH.plus(amount, unit), ZoneOffset.UTC);
  }
}
