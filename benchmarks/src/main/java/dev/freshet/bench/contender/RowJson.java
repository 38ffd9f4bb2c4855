package dev.freshet.bench.contender;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Plain JSON with no type names, for the contenders that leave encoding to their user. */
final class RowJson {
  private final ObjectReader reader;
  private final ObjectWriter writer;

  RowJson(Shape shape) {
    ObjectMapper mapper = new ObjectMapper();
    reader = mapper.readerFor(shape.valueType());
    writer = mapper.writerFor(shape.valueType());
  }

  byte[] encode(@Nullable Object value) {
    try {
      return writer.writeValueAsBytes(value);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Nullable Object decode(byte @Nullable [] json) {
    try {
      return json == null ? null : reader.readValue(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
