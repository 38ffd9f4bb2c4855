package dev.freshet.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Tags the values of a {@code @Cacheable} or {@link CacheEach} method, so that {@link EvictTags}
 * drops them, whatever their cache and key.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface CacheTags {
  /**
   * Expressions like those of a cache key, such as {@code "'category:' + #result.categoryId"}. Each
   * gives a tag, a collection of tags, or null. One that uses {@code #result} is skipped when that
   * is null.
   */
  String[] value();
}
