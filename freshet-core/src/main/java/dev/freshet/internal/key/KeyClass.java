package dev.freshet.internal.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.freshet.internal.value.Fields;
import dev.freshet.internal.value.PerClass;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A record, or a class with its own {@code equals}, whose fields make up a key. */
final class KeyClass {
  private static final ClassValue<KeyClass> OF = PerClass.compute(KeyClass::new);

  record Part(Field field, JavaType declared) {}

  private final Class<?> type;
  private final List<Part> parts;
  private final boolean hasTransients;
  private final Set<Field> seenByEquals = ConcurrentHashMap.newKeySet();

  private KeyClass(Class<?> type) {
    Fields fields = Fields.of(type);
    if (fields.obstacle() != null) {
      throw refuse(type, fields.obstacle());
    } else if (!overridesEquals(type)) {
      throw refuse(type, "has no equals method of its own");
    }
    List<String> order =
        type.isRecord()
            ? Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList()
            : List.of();
    this.type = type;
    this.parts =
        fields.all().stream()
            .filter(field -> !Fields.isTransient(field))
            .sorted(Comparator.comparingInt(field -> order.indexOf(field.getName())))
            .map(field -> new Part(field, resolve(field.getGenericType())))
            .toList();
    this.hasTransients = parts.size() < fields.all().size();
  }

  /** Throws IllegalArgumentException if the class's instances have no stable text. */
  static KeyClass of(Class<?> type) {
    return OF.get(type);
  }

  /** Resolves generics, and boxes a primitive. */
  static JavaType resolve(Type type) {
    return TypeFactory.defaultInstance()
        .constructType(
            type instanceof Class<?> raw ? MethodType.methodType(raw).wrap().returnType() : type);
  }

  List<Part> parts() {
    return parts;
  }

  private static boolean overridesEquals(Class<?> type) {
    try {
      return type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Whether this is a record whose {@code equals} the compiler wrote. Reflection cannot tell, but
   * only that method puts this descriptor into the class file. In doubt, false.
   */
  boolean hasGeneratedEquals() {
    String path = type.getName().replace('.', '/');
    try (InputStream file = type.getResourceAsStream('/' + path + ".class")) {
      return type.isRecord()
          && file != null
          && new String(file.readAllBytes(), ISO_8859_1)
              .contains("(L" + path + ";Ljava/lang/Object;)Z");
    } catch (IOException e) {
      return false;
    }
  }

  /**
   * Refuses a key whose {@code equals} disagrees with its text. An entity that compares by id would
   * otherwise be read under one text and invalidated under another.
   */
  void requireEqualsByParts(Object key) {
    if (type.isRecord()) {
      return;
    }
    try {
      if (hasTransients && !isEqual(key, copyWithout(null, key))) {
        throw refuse(type, "has an equals method that depends on a transient field");
      }
      for (Part part : parts) {
        if (!seenByEquals.contains(part.field())) {
          probe(part.field(), key);
        }
      }
    } catch (ReflectiveOperationException e) {
      throw refuse(type, "cannot be copied to check its equals method");
    }
  }

  private void probe(Field field, Object key) throws ReflectiveOperationException {
    Object altered = copyWithout(field, key);
    if (Objects.equals(field.get(altered), field.get(key))) {
      return; // The field is zero in this key, so a later key has to settle it.
    }
    if (isEqual(key, altered)) {
      throw refuse(type, "has an equals method that ignores the field " + field.getName());
    }
    seenByEquals.add(field);
  }

  private Object copyWithout(@Nullable Field omitted, Object key)
      throws ReflectiveOperationException {
    Object copy = Fields.allocate(type);
    for (Part part : parts) {
      if (!part.field().equals(omitted)) {
        part.field().set(copy, part.field().get(key));
      }
    }
    return copy;
  }

  private static boolean isEqual(Object key, Object copy) {
    try {
      return key.equals(copy);
    } catch (RuntimeException e) {
      return false; // It tripped over the missing field, so it does look at it.
    }
  }

  private static IllegalArgumentException refuse(Class<?> type, String obstacle) {
    return new IllegalArgumentException(
        "%s cannot be a cache key or part of one: it %s. Use its id, or a record of what identifies it."
            .formatted(type.getTypeName(), obstacle));
  }
}
