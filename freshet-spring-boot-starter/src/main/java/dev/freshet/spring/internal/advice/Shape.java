package dev.freshet.spring.internal.advice;

import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;

/** How a method's return type holds the value that is cached. */
record Shape(Kind kind, Type valueType) {
  enum Kind {
    PLAIN,
    OPTIONAL,
    FUTURE,
    MONO,
    FLUX
  }

  /** Returns null for a suspending function, or a reactive type other than Reactor's. */
  static @Nullable Shape of(Method method, Class<?> beanClass) {
    Type declared = GenericTypeResolver.resolveType(method.getGenericReturnType(), beanClass);
    ResolvableType type = ResolvableType.forType(declared);
    Class<?> raw = method.getReturnType();
    ResolvableType held =
        type.hasGenerics() ? type.getGeneric(0) : ResolvableType.forClass(Object.class);
    Type content = held.getType();
    if (KotlinDetector.isSuspendingFunction(method)) {
      return null;
    } else if (raw == Optional.class) {
      return new Shape(Kind.OPTIONAL, content);
    } else if (raw == CompletableFuture.class || raw == CompletionStage.class) {
      return new Shape(Kind.FUTURE, content);
    } else if (raw.getName().equals("reactor.core.publisher.Mono")) {
      return new Shape(Kind.MONO, content);
    } else if (raw.getName().equals("reactor.core.publisher.Flux")) {
      return new Shape(Kind.FLUX, ResolvableType.forClassWithGenerics(List.class, held).getType());
    }
    boolean reactive = ReactiveAdapterRegistry.getSharedInstance().getAdapter(raw) != null;
    return reactive ? null : new Shape(Kind.PLAIN, declared);
  }
}
