package dev.freshet.spring.internal.advice;

import dev.freshet.spring.CacheEach;
import dev.freshet.spring.CacheTags;
import dev.freshet.spring.EvictTags;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.AnnotationCacheOperationSource;
import org.springframework.cache.annotation.CacheAnnotationParser;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.CompositeCacheOperationSource;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;

/** Spring's cache operations and Freshet's own, which borrow its expressions and its pointcut. */
final class Operations implements CacheOperationSource {
  enum Kind {
    TAG,
    EVICT_TAG,
    EACH
  }

  /** One of Freshet's operations. A tag's expression stands where the key's would. */
  static final class Own extends CacheOperation {
    final Kind kind;

    private Own(Kind kind, Builder builder) {
      super(builder);
      this.kind = kind;
    }
  }

  private final CacheOperationSource all;
  private final Set<Class<?>> advised = ConcurrentHashMap.newKeySet();

  Operations(CacheOperationSource spring) {
    var own = new AnnotationCacheOperationSource(new Parser());
    own.setPublicMethodsOnly(false);
    this.all = new CompositeCacheOperationSource(spring, own);
  }

  /** The classes seen so far that have an annotated method. */
  Set<Class<?>> advisedClasses() {
    return Set.copyOf(advised);
  }

  @Override
  public boolean isCandidateClass(Class<?> type) {
    return all.isCandidateClass(type);
  }

  @Override
  public @Nullable Collection<CacheOperation> getCacheOperations(
      Method method, @Nullable Class<?> type) {
    Collection<CacheOperation> operations = all.getCacheOperations(method, type);
    if (operations != null && type != null && !advised.contains(type)) {
      advised.add(type);
    }
    return operations;
  }

  private static final class Parser implements CacheAnnotationParser {
    @Override
    public boolean isCandidateClass(Class<?> type) {
      return AnnotationUtils.isCandidateClass(type, CacheEach.class);
    }

    @Override
    public @Nullable Collection<CacheOperation> parseCacheAnnotations(Class<?> type) {
      return null;
    }

    @Override
    public @Nullable Collection<CacheOperation> parseCacheAnnotations(Method method) {
      List<CacheOperation> found = new ArrayList<>();
      CacheTags tags = AnnotatedElementUtils.findMergedAnnotation(method, CacheTags.class);
      EvictTags evicted = AnnotatedElementUtils.findMergedAnnotation(method, EvictTags.class);
      CacheEach each = AnnotatedElementUtils.findMergedAnnotation(method, CacheEach.class);
      for (String tag : tags == null ? new String[0] : tags.value()) {
        found.add(own(Kind.TAG, method, tag));
      }
      for (String tag : evicted == null ? new String[0] : evicted.value()) {
        found.add(own(Kind.EVICT_TAG, method, tag));
      }
      if (each != null) {
        found.add(own(Kind.EACH, method, "", each.value()));
      }
      return found.isEmpty() ? null : found;
    }

    private static Own own(Kind kind, Method method, String expression, String... caches) {
      var builder = new CacheableOperation.Builder();
      builder.setName(kind + " " + method);
      builder.setKey(expression);
      builder.setCacheNames(caches);
      return new Own(kind, builder);
    }
  }
}
