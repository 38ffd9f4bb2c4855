package dev.freshet.cdc.internal;

import io.debezium.data.Uuid;
import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reads MariaDB's UUID type. The binary log drops a value's trailing zero bytes, and Debezium's own
 * converter puts them back at the front, which turns one UUID in 256 into another.
 */
public final class MariaDbUuid implements CustomConverter<SchemaBuilder, RelationalColumn> {
  @Override
  public void configure(Properties properties) {}

  @Override
  public void converterFor(
      RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
    if (column.typeName().equalsIgnoreCase("UUID")) {
      registration.register(Uuid.builder(), MariaDbUuid::text);
    }
  }

  private static @Nullable Object text(@Nullable Object value) {
    if (!(value instanceof byte[] bytes)) {
      return value;
    }
    ByteBuffer halves = ByteBuffer.wrap(Arrays.copyOf(bytes, 16));
    return new UUID(halves.getLong(), halves.getLong()).toString();
  }
}
