package dev.freshet.spring.internal.advice;

import dev.freshet.spring.internal.cache.Entries;
import dev.freshet.spring.internal.cache.Keys;
import dev.freshet.spring.internal.cache.NamedCache;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.core.DefaultParameterNameDiscoverer;
import org.springframework.util.StringUtils;

/** One operation of one method. The usual keys are taken from the arguments, without SpEL. */
final class Step {
  private static final Pattern RESULT = Pattern.compile("#result\\b");

  final CacheOperation operation;
  final boolean keyNeedsResult;
  final boolean conditionNeedsResult;

  /** Null if they have to be resolved for each call. */
  final @Nullable List<Entries> fixedCaches;

  private final Function<Call, Expressions> expressions;
  private final boolean keyIsAllArguments;
  private final int keyArgument;
  private final boolean hasUnless;

  Step(
      CacheOperation operation,
      Method method,
      boolean simpleKeys,
      @Nullable List<Entries> fixedCaches,
      Function<Call, Expressions> expressions) {
    this.operation = operation;
    this.fixedCaches = fixedCaches;
    this.expressions = expressions;
    this.keyNeedsResult = RESULT.matcher(operation.getKey()).find();
    this.conditionNeedsResult = RESULT.matcher(operation.getCondition()).find();
    this.keyIsAllArguments = simpleKeys && operation.getKey().isBlank() && !method.isVarArgs();
    this.keyArgument =
        keyNeedsResult || method.isVarArgs() ? -1 : argument(operation.getKey(), method);
    this.hasUnless =
        (operation instanceof CacheableOperation read && StringUtils.hasText(read.getUnless()))
            || (operation instanceof CachePutOperation put && StringUtils.hasText(put.getUnless()));
  }

  private static int argument(String key, Method method) {
    String[] names = new DefaultParameterNameDiscoverer().getParameterNames(method);
    for (int i = 0; i < method.getParameterCount(); i++) {
      if (key.equals("#p" + i)
          || key.equals("#a" + i)
          || (names != null && key.equals("#" + names[i]))) {
        return i;
      }
    }
    return -1;
  }

  static boolean isAboutTags(CacheOperation operation) {
    return operation instanceof Operations.Own own && own.kind != Operations.Kind.EACH;
  }

  boolean is(Operations.Kind kind) {
    return operation instanceof Operations.Own own && own.kind == kind;
  }

  static List<Entries> entriesOf(Collection<? extends Cache> caches) {
    return caches.stream().map(cache -> ((NamedCache) cache).entries()).toList();
  }

  boolean usesOnlyFreshet(Call call) {
    return fixedCaches != null
        || expressions.apply(call).caches().stream().allMatch(NamedCache.class::isInstance);
  }

  List<Entries> caches(Call call) {
    return fixedCaches != null ? fixedCaches : entriesOf(expressions.apply(call).caches());
  }

  boolean applies(Call call, @Nullable Object result) {
    return operation.getCondition().isEmpty() || expressions.apply(call).condition(result);
  }

  boolean keeps(Call call, @Nullable Object result) {
    return !hasUnless || !expressions.apply(call).unless(result);
  }

  Object key(Call call, @Nullable Object result) {
    Object key =
        keyIsAllArguments
            ? SimpleKeyGenerator.generateKey(call.arguments())
            : evaluate(call, result);
    if (key == null) {
      throw new IllegalArgumentException(
          "The cache key of %s is null. If it names a parameter, compile with -parameters."
              .formatted(operation.getName()));
    }
    return Keys.of(key);
  }

  List<String> tags(Call call, @Nullable Object result) {
    Object value = keyNeedsResult && result == null ? null : evaluate(call, result);
    Stream<?> tags =
        value instanceof Collection<?> many
            ? many.stream()
            : value instanceof Object[] array ? Arrays.stream(array) : Stream.of(value);
    return tags.filter(Objects::nonNull).map(Object::toString).toList();
  }

  private @Nullable Object evaluate(Call call, @Nullable Object result) {
    return keyArgument >= 0 ? call.arguments()[keyArgument] : expressions.apply(call).key(result);
  }
}
