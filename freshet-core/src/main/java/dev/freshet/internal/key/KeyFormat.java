package dev.freshet.internal.key;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.type.TypeFactory;
import dev.freshet.internal.value.PerClass;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the keys of one declared type are written as text. Thread-safe.
 *
 * <p>Every release must write the same text, or its writes would miss another release's entries.
 */
public final class KeyFormat<K> {
  static final JavaType ANY = TypeFactory.unknownType();

  private static final ClassValue<KeyFormat<?>> OF = PerClass.compute(KeyFormat::new);

  /** Keeps a key's text apart from a key that is that very string. */
  private record Text(String text) {}

  private final JavaType declared;
  private final boolean ownIdentity;

  private KeyFormat(Class<?> type) {
    this.declared = KeyClass.resolve(type);
    requireStableText(declared, new HashSet<>());
    this.ownIdentity = isOwnIdentity(declared.getRawClass(), new HashSet<>());
  }

  /**
   * Returns the format of a declared type. What an interface or Object holds is checked per key.
   *
   * @throws IllegalArgumentException if the type, or the type of a part, has no stable text
   */
  @SuppressWarnings("unchecked") // Each format is filed under its own class.
  public static <K> KeyFormat<K> of(Class<K> type) {
    return (KeyFormat<K>) OF.get(type);
  }

  private static void requireStableText(JavaType declared, Set<Class<?>> seen) {
    Class<?> type = declared.getRawClass();
    if (declared.isArrayType()) {
      requireStableText(KeyClass.resolve(type.getComponentType()), seen);
    } else if (Stream.of(List.class, Set.class, Map.class, Optional.class)
        .anyMatch(declared::isTypeOrSubTypeOf)) {
      declared.getBindings().getTypeParameters().forEach(part -> requireStableText(part, seen));
    } else if (!Atoms.contains(type)
        && type != Object.class
        && !Modifier.isAbstract(type.getModifiers())
        && seen.add(type)) {
      KeyClass.of(type).parts().forEach(part -> requireStableText(part.declared(), seen));
    }
  }

  private static boolean isOwnIdentity(Class<?> type, Set<Class<?>> seen) {
    if (!type.isRecord()) {
      return Atoms.isOwnIdentity(type);
    }
    KeyClass keyClass = KeyClass.of(type);
    return !seen.add(type)
        || (keyClass.hasGeneratedEquals()
            && keyClass.parts().stream()
                .allMatch(part -> isOwnIdentity(part.declared().getRawClass(), seen)));
  }

  /** Whether every key is immutable, and equal only to keys with the same text. */
  public boolean isOwnIdentity() {
    return ownIdentity;
  }

  /**
   * Returns text that no other key of this type has: at most 200 characters of well-formed Unicode,
   * without control characters or braces.
   *
   * @throws IllegalArgumentException if the key is null or has no stable text
   */
  public String text(K key) {
    if (!declared.getRawClass().isInstance(key)) {
      throw wrongType(key);
    } else if (key instanceof Long || key instanceof Integer || key instanceof UUID) {
      return key.toString();
    } else if (key instanceof String text && declared.hasRawClass(String.class)) {
      return Escapes.bound(Escapes.PART.apply(text));
    }
    return Escapes.bound(new KeyWriter().write(key, declared, 0));
  }

  /** An immutable stand-in for the key, equal only to those of keys with the same text. */
  public Object identity(K key) {
    if (ownIdentity) {
      return key;
    } else if (!declared.isJavaLangObject()) {
      return text(key);
    } else if (isPlainAtom(key)) {
      return key;
    } else if (key instanceof Object[] parts && arePlainAtoms(parts)) {
      return List.of(parts);
    }
    return new Text(text(key));
  }

  private static boolean arePlainAtoms(Object[] parts) {
    for (Object part : parts) {
      if (!isPlainAtom(part)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isPlainAtom(@Nullable Object part) {
    return part instanceof Long
        || part instanceof String
        || (part != null && Atoms.isOwnIdentity(part.getClass()));
  }

  private IllegalArgumentException wrongType(@Nullable Object key) {
    return new IllegalArgumentException(
        "A cache key is %s. Pass an instance of %s."
            .formatted(
                key == null ? "null" : "a " + key.getClass().getTypeName(),
                declared.getRawClass().getTypeName()));
  }

  /** Escapes a cache's name, leaving none of {@code : # * ! ~} in it. */
  public static String escape(String name) {
    return Escapes.bound(Escapes.NAME.apply(name));
  }

  /** Escapes a tag, whose colons stay as they are. */
  public static String escapeTag(String tag) {
    return Escapes.bound(Escapes.TAG.apply(tag));
  }
}
