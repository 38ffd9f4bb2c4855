package dev.freshet.internal.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.dataformat.smile.SmileFactory;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The built-in encoding: a Smile (binary JSON) document of two values, the hash of the type's
 * layout and then the value.
 *
 * <p>The hash matters when a format is named by hand and kept although the fields changed. Jackson
 * would leave the new fields empty.
 */
final class Wire {
  /** Part of every format id. Change it with any change to what is written. */
  static final String VERSION = "smile-1";

  private static final ObjectMapper MAPPER =
      SmileMapper.builder(
              SmileFactory.builder()
                  .disable(SmileGenerator.Feature.ENCODE_BINARY_AS_7BIT)
                  .streamWriteConstraints(
                      StreamWriteConstraints.builder().maxNestingDepth(Limits.DEPTH).build())
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(Limits.DEPTH)
                          .maxStringLength(Limits.BYTES)
                          .build())
                  .build())
          .annotationIntrospector(new FieldBinding())
          .disable(MapperFeature.INFER_PROPERTY_MUTATORS, MapperFeature.USE_GETTERS_AS_SETTERS)
          .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .build();

  private static final DeserializationConfig BY_NAME =
      MAPPER
          .getDeserializationConfig()
          .withoutFeatures(
              DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
              DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
              DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .with(DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS);

  private final JavaType declared;
  private final Slot root;
  private final @Nullable PackedRecord packed;
  private final int layout;

  Wire(JavaType declared, int layout) {
    this(declared, new Slot(declared), null, layout);
  }

  private Wire(JavaType declared, Slot root, @Nullable PackedRecord packed, int layout) {
    this.declared = declared;
    this.root = root;
    this.packed = packed;
    this.layout = layout;
  }

  /** The same, but with a value that is a record written as a {@link PackedRecord}. */
  Wire packed() {
    return PackedRecord.fits(declared)
        ? new Wire(declared, root, new PackedRecord(declared), layout)
        : this;
  }

  /** The names that are left out of what is written. */
  List<String> legend() {
    return packed == null ? List.of() : packed.legend();
  }

  Optional<Class<?>> findUnusable() {
    return root.findUnusable();
  }

  byte[] encode(Object value) throws IOException {
    BoundedBuffer buffer = new BoundedBuffer();
    try (JsonGenerator out = MAPPER.createGenerator(buffer)) {
      out.writeNumber(layout);
      SerializerProvider provider = MAPPER.getSerializerProviderInstance();
      if (packed != null && declared.hasRawClass(value.getClass())) {
        packed.write(value, out, provider);
      } else {
        root.write(value, out, provider);
      }
    }
    return buffer.bytes.toByteArray();
  }

  @Nullable Object decode(byte[] bytes, int offset) throws IOException {
    try (JsonParser in = MAPPER.getFactory().createParser(bytes, offset, bytes.length - offset)) {
      if (in.nextIntValue(~layout) != layout) {
        throw new Refusal(
            "it was written for other fields. If the format is named by hand, change the name.");
      }
      return read(in, MAPPER.getDeserializationConfig());
    }
  }

  /** Also decodes what was written for other fields, skipping lost ones and leaving new ones. */
  @Nullable Object decodeByName(byte[] bytes) throws IOException {
    try (JsonParser in = MAPPER.getFactory().createParser(bytes)) {
      if (in.nextIntValue(~layout) == layout) {
        return read(in, MAPPER.getDeserializationConfig());
      }
      Object value = read(in, BY_NAME);
      if (value != null) {
        Renames.requireNone(tree(bytes), tree(encode(value)));
      }
      return value;
    }
  }

  private @Nullable Object read(JsonParser in, DeserializationConfig config) throws IOException {
    DeserializationContext context =
        ((DefaultDeserializationContext) MAPPER.getDeserializationContext())
            .createInstance(config, in, null);
    Slot.expect(in.nextToken() != null);
    Object value = packed != null ? packed.read(in, context) : root.read(in, context);
    Slot.expect(in.nextToken() == null);
    return value;
  }

  private static JsonNode tree(byte[] bytes) throws IOException {
    try (JsonParser in = MAPPER.createParser(bytes)) {
      MAPPER.readTree(in); // The layout's hash.
      return MAPPER.readTree(in);
    }
  }

  static String toJson(byte[] bytes, List<String> legend) throws IOException {
    StringWriter json = new StringWriter();
    try (JsonParser in = MAPPER.createParser(bytes);
        JsonGenerator out = new JsonFactory().createGenerator(json)) {
      Slot.expect(in.nextToken() == JsonToken.VALUE_NUMBER_INT && in.nextToken() != null);
      if (legend.isEmpty()) {
        out.copyCurrentStructure(in);
      } else {
        PackedRecord.show(legend, in, out);
      }
    }
    return json.toString();
  }

  /** Stops a small graph whose parts repeat from growing without end as it is written out. */
  private static final class BoundedBuffer extends OutputStream {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(0);

    @Override
    public void write(int b) throws IOException {
      write(new byte[] {(byte) b}, 0, 1);
    }

    @Override
    public void write(byte[] source, int offset, int length) throws IOException {
      if (length > Limits.BYTES - bytes.size()) {
        throw Refusal.tooLarge();
      }
      bytes.write(source, offset, length);
    }
  }
}
