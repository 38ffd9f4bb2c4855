package dev.freshet.bench.contender;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.freshet.bench.data.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Plain JSON with no type names, for the contenders that leave encoding to their user. */
final class RowJson {
  private static final ObjectReader READER = new ObjectMapper().readerFor(Row.class);
  private static final ObjectWriter WRITER = new ObjectMapper().writerFor(Row.class);

  private RowJson() {}

  static byte[] encode(@Nullable Row row) {
    try {
      return WRITER.writeValueAsBytes(row);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static @Nullable Row decode(byte @Nullable [] json) {
    try {
      return json == null ? null : READER.readValue(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
