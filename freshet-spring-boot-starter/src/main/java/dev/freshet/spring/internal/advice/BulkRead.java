package dev.freshet.spring.internal.advice;

import dev.freshet.spring.internal.cache.TypedCache;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;

/** A method with {@code @CacheEach}. */
final class BulkRead {
  final Type valueType;
  private final Step step;
  private final boolean takesSet;

  BulkRead(Step step, Method method, Shape shape) {
    Class<?> parameter =
        method.getParameterCount() == 1 ? method.getParameterTypes()[0] : Void.class;
    if (method.getReturnType() != Map.class
        || !List.of(Collection.class, List.class, Set.class).contains(parameter)) {
      throw new IllegalStateException(
          "@CacheEach on %s needs one parameter, a List, Set or Collection of ids, and a Map from id to value as its result."
              .formatted(method));
    }
    this.step = step;
    this.takesSet = parameter == Set.class;
    this.valueType = ResolvableType.forType(shape.valueType()).getGeneric(1).getType();
  }

  @Nullable Object run(Plan plan, Call call) {
    if (!(call.arguments()[0] instanceof Collection<?> ids)) {
      return call.proceed();
    }
    TypedCache cache = plan.loadedHere(step.caches(call).get(0), valueType);
    return new LinkedHashMap<>(
        cache.getAll(
            new ArrayList<>(ids),
            missing -> {
              Object found =
                  call.proceedWith(
                      takesSet ? new LinkedHashSet<>(missing) : new ArrayList<>(missing));
              return plan.tagged(call, found == null ? Map.of() : (Map<?, ?>) found);
            }));
  }
}
