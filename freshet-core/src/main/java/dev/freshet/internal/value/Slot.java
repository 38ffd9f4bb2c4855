package dev.freshet.internal.value;

import com.fasterxml.jackson.core.JsonGenerationException;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.type.TypeFactory;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A place with a declared type: the value itself, a field, or the elements of a container.
 *
 * <p>The declared type alone fixes the variants that the slot can hold. Where there are several,
 * the value is written as {@code {label: value}}. A stored label only ever picks among them, so the
 * store cannot name a class.
 */
final class Slot {
  private static final TypeFactory TYPES = TypeFactory.defaultInstance();

  private final JavaType declared;

  /** By class, or by {@link Container} kind. */
  private final Map<Object, Variant> byKind = new HashMap<>();

  private final Map<String, Variant> byLabel = new HashMap<>();
  private final @Nullable Variant only;

  Slot(JavaType declared) {
    this.declared = declared;
    addScalars();
    addClasses();
    addContainers();
    byKind.values().forEach(variant -> byLabel.put(variant.label(), variant));
    this.only = byKind.size() == 1 ? byKind.values().iterator().next() : null;
  }

  private void addScalars() {
    for (Scalar scalar : Scalar.ALL) {
      if (declared.isTypeOrSuperTypeOf(scalar.type())) {
        var wire = new Variant.Bound(scalar.label(), TYPES.constructType(scalar.wireType()));
        boolean plain = scalar.wireType() == scalar.type();
        byKind.put(scalar.instanceClass(), plain ? wire : new Variant.Converted(scalar, wire));
      }
    }
  }

  private void addClasses() {
    Subtypes.of(declared.getRawClass())
        .forEach(
            (type, label) -> {
              if (type.isEnum() || Fields.of(type).obstacle() == null) {
                byKind.put(type, new Variant.Bound(label, specialize(type)));
              }
            });
  }

  private JavaType specialize(Class<?> subtype) {
    return subtype.getTypeParameters().length == 0
        ? TYPES.constructType(subtype)
        : TYPES.constructSpecializedType(declared, subtype, true);
  }

  private void addContainers() {
    Map<JavaType, Slot> slots = new HashMap<>(Map.of(declared, this));
    for (Container kind : Container.values()) {
      if (kind.fits(declared.getRawClass())) {
        List<Slot> parts =
            partTypes(kind).stream().map(type -> slots.computeIfAbsent(type, Slot::new)).toList();
        byKind.put(kind, new Variant.Parts(kind, parts));
      }
    }
  }

  private List<JavaType> partTypes(Container kind) {
    if (declared.isArrayType()) {
      return List.of(declared.getContentType());
    }
    Class<?> generic = kind == Container.OPTIONAL ? Optional.class : Iterable.class;
    JavaType[] arguments = declared.findTypeParameters(kind.isMap() ? Map.class : generic);
    return arguments.length > 0 ? List.of(arguments) : List.of(TypeFactory.unknownType());
  }

  Class<?> declaredClass() {
    return declared.getRawClass();
  }

  /** The type that keeps this slot from holding anything but null or an empty container. */
  Optional<Class<?>> findUnusable() {
    if (byKind.isEmpty()) {
      return Optional.of(declaredClass());
    }
    return byKind.values().stream()
        .flatMap(v -> v instanceof Variant.Parts parts ? parts.slots().stream() : null)
        .distinct()
        .filter(slot -> slot != this)
        .flatMap(slot -> slot.findUnusable().stream())
        .findFirst();
  }

  void write(@Nullable Object value, JsonGenerator out, SerializerProvider provider)
      throws IOException {
    try {
      if (value == null) {
        out.writeNull();
      } else if (only != null) {
        variantOf(value).write(value, out, provider);
      } else {
        Variant variant = variantOf(value);
        out.writeStartObject();
        out.writeFieldName(variant.label());
        variant.write(value, out, provider);
        out.writeEndObject();
      }
    } catch (StreamConstraintsException e) {
      throw Refusal.tooDeep();
    } catch (JsonGenerationException e) {
      throw new Refusal("it holds text that is not well-formed Unicode. Use a byte[] for it.");
    }
  }

  private Variant variantOf(Object value) throws Refusal {
    Class<?> type = Subtypes.classOf(value);
    Variant variant = byKind.get(type);
    if (variant == null) {
      variant = byKind.get(Container.of(type));
    }
    if (variant == null) {
      throw new Refusal("it holds a " + type.getTypeName() + ", which " + whyNot(type));
    }
    return variant;
  }

  private String whyNot(Class<?> type) {
    if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      return "cannot be rebuilt and may be a lazy collection. Copy it into an ArrayList,"
          + " LinkedHashSet or LinkedHashMap, and declare it as a List, Set or Map.";
    }
    String obstacle = type.isEnum() ? null : Fields.of(type).obstacle();
    if (obstacle != null) {
      return obstacle + ". Cache a record of the data, or give the cache a codec.";
    }
    return "is a proxy or a subtype that the declared "
        + declaredClass().getTypeName()
        + " does not list. Declare the exact class or a sealed type, or cache a record of the data.";
  }

  @Nullable Object read(JsonParser in, DeserializationContext context) throws IOException {
    if (in.hasToken(JsonToken.VALUE_NULL)) {
      return null;
    } else if (only != null) {
      return only.read(in, context);
    }
    Variant variant = in.isExpectedStartObjectToken() ? byLabel.get(in.nextFieldName()) : null;
    if (variant == null) {
      throw damaged();
    }
    in.nextToken();
    Object value = variant.read(in, context);
    expect(in.nextToken() == JsonToken.END_OBJECT);
    return value;
  }

  static void expect(boolean wellFormed) throws Refusal {
    if (!wellFormed) {
      throw damaged();
    }
  }

  private static Refusal damaged() {
    return new Refusal("the bytes are damaged. The next load replaces them.");
  }
}
