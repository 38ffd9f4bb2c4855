package dev.freshet.internal.value;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the things that a {@link Slot} can hold. */
sealed interface Variant {
  /** Names it among the slot's other variants. */
  String label();

  void write(Object value, JsonGenerator out, SerializerProvider provider) throws IOException;

  Object read(JsonParser in, DeserializationContext context) throws IOException;

  /** A record, plain class, enum or simple JDK type, which Jackson binds. */
  final class Bound implements Variant {
    private final String label;
    private final JavaType type;
    private final boolean hasHiddenFields;
    // Found on first use, since a type may contain itself.
    private volatile @Nullable JsonSerializer<Object> serializer;
    private volatile @Nullable JsonDeserializer<Object> deserializer;

    Bound(String label, JavaType type) {
      this.label = label;
      this.type = type;
      this.hasHiddenFields =
          !Fields.isFromJdk(type.getRawClass()) && Fields.of(type.getRawClass()).hasHidden();
    }

    @Override
    public String label() {
      return label;
    }

    @Override
    public void write(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      JsonSerializer<Object> found = serializer;
      if (found == null) {
        found = provider.findValueSerializer(type, null);
        serializer = found;
      }
      found.serialize(value, out, provider);
    }

    @Override
    public Object read(JsonParser in, DeserializationContext context) throws IOException {
      JsonDeserializer<Object> found = deserializer;
      if (found == null) {
        found = context.findRootValueDeserializer(type);
        deserializer = found;
      }
      // A damaged reference could point to an object of any class.
      Object value = type.getRawClass().cast(found.deserialize(in, context));
      if (hasHiddenFields) {
        Fields.of(type.getRawClass()).fillHidden(value);
      }
      return value;
    }
  }

  /** A scalar, written as its stand-in. */
  record Converted(Scalar scalar, Bound wire) implements Variant {
    @Override
    public String label() {
      return wire.label();
    }

    @Override
    public void write(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      wire.write(scalar.toWire().apply(value), out, provider);
    }

    @Override
    public Object read(JsonParser in, DeserializationContext context) throws IOException {
      return scalar.fromWire().apply(wire.read(in, context));
    }
  }

  /** A container, written as an array whose parts take turns through the slots. */
  record Parts(Container kind, List<Slot> slots) implements Variant {
    @Override
    public String label() {
      return kind.name();
    }

    @Override
    public void write(Object value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      if (Container.hasComparator(value)) {
        throw new Refusal(
            "it is sorted by a comparator, which cannot be stored. Use natural order, or copy it"
                + " into a LinkedHashSet or LinkedHashMap.");
      }
      @Nullable Object[] parts = Container.parts(value);
      out.writeStartArray();
      try {
        for (int i = 0; i < parts.length; i++) {
          slots.get(i % slots.size()).write(parts[i], out, provider);
        }
      } catch (Refusal refusal) {
        throw refusal.at(Refusal.ELEMENT);
      }
      out.writeEndArray();
    }

    @Override
    public Object read(JsonParser in, DeserializationContext context) throws IOException {
      Slot.expect(in.isExpectedStartArrayToken());
      List<@Nullable Object> parts = new ArrayList<>();
      try {
        while (in.nextToken() != JsonToken.END_ARRAY) {
          parts.add(slots.get(parts.size() % slots.size()).read(in, context));
        }
      } catch (JsonMappingException e) {
        throw JsonMappingException.wrapWithPath(e, null, Refusal.ELEMENT);
      }
      return kind.build(parts, slots.get(0).declaredClass());
    }
  }
}
