package dev.freshet.internal.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.type.TypeFactory;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record that is a whole value, written as an array of its components. The names would be a sixth
 * of a typical row, and finding them half the work of decoding it. Records further in keep theirs,
 * since Smile spells each out only once.
 *
 * <p>A long string is written as its bytes in UTF-8, which the JDK decodes many times faster than
 * Smile does its own.
 */
final class PackedRecord {
  /** In a legend, follows the name of a field whose bytes are text. */
  private static final String TEXT = ":text";

  private static final int LONG_TEXT = 64;

  private final Class<?> type;
  private final Constructor<?> constructor;
  private final Field[] fields;
  private final Slot[] slots;

  /** The type must be one that {@link #fits}. */
  PackedRecord(JavaType declared) {
    this.type = declared.getRawClass();
    RecordComponent[] components = type.getRecordComponents();
    this.fields = new Field[components.length];
    this.slots = new Slot[components.length];
    try {
      this.constructor =
          type.getDeclaredConstructor(
              Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      for (int i = 0; i < components.length; i++) {
        fields[i] = type.getDeclaredField(components[i].getName());
        fields[i].setAccessible(true);
        slots[i] = new Slot(boxedType(fields[i], declared));
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Every record has these members", e);
    }
  }

  static boolean fits(JavaType declared) {
    Class<?> type = declared.getRawClass();
    return type.isRecord()
        && Fields.of(type).obstacle() == null
        && !Fields.of(type).all().isEmpty();
  }

  private static JavaType boxedType(Field field, JavaType owner) {
    return TypeFactory.defaultInstance()
        .resolveMemberType(
            field.getType().isPrimitive()
                ? ClassUtil.wrapperType(field.getType())
                : field.getGenericType(),
            owner.getBindings());
  }

  List<String> legend() {
    return Arrays.stream(fields)
        .map(field -> field.getName() + (isText(field) ? TEXT : ""))
        .toList();
  }

  private static boolean isText(Field field) {
    return field.getType() == String.class;
  }

  /** Copies what the parser is at the start of, with the names put back. */
  static void show(List<String> legend, JsonParser in, JsonGenerator out) throws IOException {
    out.writeStartObject();
    for (String field : legend) {
      out.writeFieldName(field.replace(TEXT, ""));
      Slot.expect(in.nextToken() != JsonToken.END_ARRAY);
      if (field.endsWith(TEXT) && in.hasToken(JsonToken.VALUE_EMBEDDED_OBJECT)) {
        out.writeString(new String(in.getBinaryValue(), UTF_8));
      } else {
        out.copyCurrentStructure(in);
      }
    }
    out.writeEndObject();
  }

  void write(Object value, JsonGenerator out, SerializerProvider provider) throws IOException {
    out.writeStartArray();
    for (int i = 0; i < fields.length; i++) {
      try {
        Object component = Fields.read(fields[i], value);
        if (isText(fields[i]) && component instanceof String text && text.length() > LONG_TEXT) {
          out.writeBinary(text.getBytes(UTF_8));
        } else {
          slots[i].write(component, out, provider);
        }
      } catch (JsonMappingException e) {
        throw JsonMappingException.wrapWithPath(e, type, fields[i].getName());
      }
    }
    out.writeEndArray();
  }

  Object read(JsonParser in, DeserializationContext context) throws IOException {
    Slot.expect(in.isExpectedStartArrayToken());
    @Nullable Object[] components = new Object[slots.length];
    for (int i = 0; i < slots.length; i++) {
      try {
        Slot.expect(in.nextToken() != JsonToken.END_ARRAY);
        components[i] =
            isText(fields[i]) && in.hasToken(JsonToken.VALUE_EMBEDDED_OBJECT)
                ? new String(in.getBinaryValue(), UTF_8)
                : slots[i].read(in, context);
      } catch (JsonMappingException e) {
        throw JsonMappingException.wrapWithPath(e, type, fields[i].getName());
      }
    }
    Slot.expect(in.nextToken() == JsonToken.END_ARRAY);
    try {
      return constructor.newInstance(components);
    } catch (ReflectiveOperationException e) {
      throw context.instantiationException(type, ClassUtil.getRootCause(e));
    }
  }
}
