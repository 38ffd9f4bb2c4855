package dev.freshet.codec;

import java.util.List;

/**
 * Lists the classes that may stand where a library's open type is declared, as {@code permits} does
 * for a sealed one. Found through {@link java.util.ServiceLoader}.
 */
public interface KnownSubtypes {
  /** The subtypes of the declared class, or none. The answer must be the same on every call. */
  List<Class<?>> of(Class<?> declared);
}
