package dev.freshet.internal.value;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The whole state of a record or plain class, or the reason why it cannot be seen. */
public final class Fields {
  private static final ClassValue<Fields> OF = PerClass.compute(Fields::new);
  private static final ClassValue<Constructor<?>> ALLOCATOR = PerClass.compute(Fields::allocator);

  private final List<Field> all;
  private final @Nullable String obstacle;

  /** For each field that a subclass hides with one of the same name and type, that other field. */
  private final Map<Field, Field> hidden = new HashMap<>();

  private Fields(Class<?> type) {
    List<Field> found = new ArrayList<>();
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      Arrays.stream(level.getDeclaredFields())
          .filter(field -> !Modifier.isStatic(field.getModifiers()))
          .sorted(Comparator.comparing(Field::getName))
          .forEach(found::add);
    }
    this.obstacle = findObstacle(type, found);
    this.all = obstacle == null ? List.copyOf(found) : List.of();
    Map<String, Field> visible = new HashMap<>();
    for (Field field : all) {
      Field hider = visible.putIfAbsent(field.getName(), field);
      if (hider != null && hider.getType() == field.getType()) {
        hidden.put(field, hider);
      }
    }
  }

  public static Fields of(Class<?> type) {
    return OF.get(type);
  }

  private static @Nullable String findObstacle(Class<?> type, List<Field> fields) {
    if (isFromJdk(type)) {
      return "is a JDK type that Freshet does not support";
    } else if (Modifier.isAbstract(type.getModifiers())) {
      return "is abstract";
    } else if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      return "is not one of the JDK's collections";
    } else if (type.isHidden() || fields.stream().anyMatch(Field::isSynthetic)) {
      return "is a lambda or an inner class that is not static";
    }
    for (Field field : fields) {
      if (isFromJdk(field.getDeclaringClass())) {
        return "inherits hidden state from " + field.getDeclaringClass().getName();
      } else if (!field.trySetAccessible()) {
        return "is in a package that its module does not open";
      }
    }
    return null;
  }

  static boolean isFromJdk(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  /** Completes the sentence "The class ...", or is null if all its state is in {@link #all}. */
  public @Nullable String obstacle() {
    return obstacle;
  }

  /** Every instance field, inherited and transient ones too, in the same order on every JVM. */
  public List<Field> all() {
    return all;
  }

  public static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }

  /** Reads one of {@link #all}. */
  public static @Nullable Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Jackson binds one field of each name. A hidden one usually holds the same, as in Spring Data's
   * slices; where it does not, the comparison refuses the value.
   */
  void fillHidden(Object instance) {
    for (Map.Entry<Field, Field> pair : hidden.entrySet()) {
      try {
        pair.getKey().set(instance, read(pair.getValue(), instance));
      } catch (IllegalAccessException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  boolean hasHidden() {
    return !hidden.isEmpty();
  }

  /** Makes an instance with every field zero, running none of the class's constructors. */
  public static Object allocate(Class<?> type) throws ReflectiveOperationException {
    return ALLOCATOR.get(type).newInstance();
  }

  // The JDK exports this factory for libraries like this one, but javac warns of any direct use.
  private static Constructor<?> allocator(Class<?> type) {
    try {
      Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
      return (Constructor<?>)
          factory
              .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
              .invoke(
                  factory.getMethod("getReflectionFactory").invoke(null),
                  type,
                  Object.class.getConstructor());
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "Cannot create " + type.getName() + ". Add the module jdk.unsupported to the runtime.",
          e);
    }
  }
}
