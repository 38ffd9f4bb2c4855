package dev.freshet.spring.internal.advice;

import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** One operation as Spring evaluates it. A result that is not there yet is passed as null. */
interface Expressions {
  Collection<? extends Cache> caches();

  boolean condition(@Nullable Object result);

  boolean unless(@Nullable Object result);

  @Nullable Object key(@Nullable Object result);
}
