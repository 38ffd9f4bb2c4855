package dev.freshet.internal.value;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import dev.freshet.codec.KnownSubtypes;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/**
 * The classes that a declared type admits: itself, and those that its own source code or a {@link
 * KnownSubtypes} lists.
 */
public final class Subtypes {
  private static final List<KnownSubtypes> PROVIDERS =
      ServiceLoader.load(KnownSubtypes.class, Subtypes.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();
  private static final ClassValue<Map<Class<?>, String>> LABELS = PerClass.compute(Subtypes::label);

  private Subtypes() {}

  /** Each class with a label that is unique among them, in the same order on every JVM. */
  public static Map<Class<?>, String> of(Class<?> declared) {
    return LABELS.get(declared);
  }

  /** The class to go by: an enum constant with a body has an anonymous class of its own. */
  public static Class<?> classOf(Object value) {
    return value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
  }

  private static Map<Class<?>, String> label(Class<?> declared) {
    Set<Class<?>> found = new TreeSet<>(Comparator.comparing(Class::getName));
    collect(declared, found);
    Map<Class<?>, String> labels = new LinkedHashMap<>();
    for (Class<?> type : found) {
      String simple = type.getSimpleName();
      long namesakes = found.stream().filter(t -> t.getSimpleName().equals(simple)).count();
      labels.put(type, namesakes == 1 ? simple : type.getName());
    }
    return Collections.unmodifiableMap(labels);
  }

  private static void collect(Class<?> type, Set<Class<?>> found) {
    // Which JDK types are sealed changes from one release to the next.
    if (!found.add(type) || type.isEnum() || Fields.isFromJdk(type)) {
      return;
    }
    if (type.isSealed()) {
      Arrays.stream(type.getPermittedSubclasses()).forEach(subtype -> collect(subtype, found));
    }
    PROVIDERS.stream()
        .flatMap(provider -> provider.of(type).stream())
        .filter(type::isAssignableFrom)
        .forEach(subtype -> collect(subtype, found));
    JsonSubTypes listed = type.getDeclaredAnnotation(JsonSubTypes.class);
    if (listed != null) {
      Arrays.stream(listed.value())
          .map(JsonSubTypes.Type::value)
          .filter(type::isAssignableFrom)
          .forEach(subtype -> collect(subtype, found));
    }
  }
}
