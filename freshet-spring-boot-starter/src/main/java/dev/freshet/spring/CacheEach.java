package dev.freshet.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Caches a lookup by many ids one id at a time, and calls the method with only those that are
 * missing. The entries are those of a {@code @Cacheable} method with the same cache, value type and
 * the id as its key.
 *
 * <p>The method takes one {@code List}, {@code Set} or {@code Collection} of ids and returns a
 * {@code Map} from id to value. An id that it leaves out is asked for again next time.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface CacheEach {
  /** The cache's name. */
  String value();
}
