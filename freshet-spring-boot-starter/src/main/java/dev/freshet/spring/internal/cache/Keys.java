package dev.freshet.spring.internal.cache;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ReflectionUtils;

/** Turns Spring's keys into Freshet's. */
public final class Keys {
  private static final Field PARAMETERS =
      requireNonNull(ReflectionUtils.findField(SimpleKey.class, "params"));
  private static final Pattern WHOLE_NUMBER = Pattern.compile("-?[0-9]{1,18}");
  private static final Pattern UUID_TEXT =
      Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  static {
    ReflectionUtils.makeAccessible(PARAMETERS);
  }

  private Keys() {}

  /** A key of several parameters becomes their array, which is quicker and reads better. */
  public static Object of(Object key) {
    return key instanceof SimpleKey
        ? requireNonNull(ReflectionUtils.getField(PARAMETERS, key))
        : key;
  }

  /**
   * The key, and the same id as text or as a number. Spring Data Redis takes 42 and "42" for one
   * key, so an application may rely on either evicting the other; Caffeine takes them for two, so
   * they cannot share an entry.
   */
  static List<Object> withTwin(Object key) {
    if (key instanceof Long || key instanceof Integer || key instanceof UUID) {
      return List.of(key, key.toString());
    } else if (key instanceof String text && WHOLE_NUMBER.matcher(text).matches()) {
      return List.of(key, Long.valueOf(text));
    } else if (key instanceof String text && UUID_TEXT.matcher(text).matches()) {
      return List.of(key, UUID.fromString(text));
    }
    return List.of(key);
  }
}
