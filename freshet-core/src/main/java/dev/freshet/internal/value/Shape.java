package dev.freshet.internal.value;

import com.fasterxml.jackson.databind.JavaType;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Describes a type and every class it reaches, in text that is the same on every JVM. Each class is
 * described once, with its type variables unresolved, so recursive types end.
 */
final class Shape {
  private final List<Class<?>> classes = new ArrayList<>();
  private final Map<Class<?>, Integer> numbers = new HashMap<>();
  private final StringBuilder layout = new StringBuilder();

  Shape(JavaType declared) {
    layout.append(name(declared));
    // Describing a class adds the classes that it mentions.
    for (int i = 0; i < classes.size(); i++) {
      describe(classes.get(i));
    }
  }

  /** Fields and their types, with the application's classes numbered instead of named. */
  String layout() {
    return layout.toString();
  }

  /** Tells apart types of one layout, such as a price and a quantity. */
  String classNames() {
    return classes.stream().map(Class::getName).collect(Collectors.joining(","));
  }

  /** Every class from outside the JDK that a value of the type can hold. */
  List<Class<?>> classes() {
    return List.copyOf(classes);
  }

  private void describe(Class<?> type) {
    layout.append('\n');
    if (type.isEnum()) {
      layout.append(
          Arrays.stream(type.getDeclaredFields())
              .filter(Field::isEnumConstant)
              .map(Field::getName)
              .sorted()
              .toList());
      return;
    }
    for (TypeVariable<?> variable : type.getTypeParameters()) {
      layout.append(variable.getName()).append(names(variable.getBounds()));
    }
    if (type.getGenericSuperclass() != null) {
      layout.append(" extends ").append(name(type.getGenericSuperclass()));
    }
    for (Field field : Fields.of(type).all()) {
      if (!Fields.isTransient(field)) {
        layout.append(' ').append(field.getName()).append(':').append(name(field.getGenericType()));
      }
    }
    Subtypes.of(type).keySet().forEach(subtype -> layout.append(" |").append(name(subtype)));
  }

  private String name(Type type) {
    if (type instanceof JavaType resolved) {
      return resolved.isArrayType()
          ? name(resolved.getContentType()) + "[]"
          : name(resolved.getRawClass())
              + names(resolved.getBindings().getTypeParameters().toArray(Type[]::new));
    } else if (type instanceof ParameterizedType generic) {
      return name(generic.getRawType()) + names(generic.getActualTypeArguments());
    } else if (type instanceof GenericArrayType array) {
      return name(array.getGenericComponentType()) + "[]";
    } else if (type instanceof WildcardType wildcard) {
      return name(wildcard.getUpperBounds()[0]);
    } else if (type instanceof Class<?> raw) {
      return raw.isArray() ? name(raw.getComponentType()) + "[]" : nameOfClass(raw);
    }
    return type.getTypeName();
  }

  private String nameOfClass(Class<?> type) {
    if (Fields.isFromJdk(type)) {
      return type.getName();
    }
    if (numbers.putIfAbsent(type, classes.size()) == null) {
      classes.add(type);
    }
    return "#" + numbers.get(type);
  }

  private String names(Type[] types) {
    return Arrays.stream(types).map(this::name).collect(Collectors.joining(",", "<", ">"));
  }
}
