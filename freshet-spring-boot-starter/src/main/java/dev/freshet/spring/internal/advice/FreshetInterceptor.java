package dev.freshet.spring.internal.advice;

import static java.util.Objects.requireNonNull;

import dev.freshet.spring.internal.cache.Entries;
import dev.freshet.spring.internal.cache.FreshetCacheManager;
import dev.freshet.spring.internal.cache.NamedCache;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.BeansException;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.cache.interceptor.SimpleKeyGenerator;
import org.springframework.cache.support.NoOpCacheManager;
import org.springframework.util.ReflectionUtils;

/**
 * Spring's cache advice gets, calls the method and puts, which leaves no room for a lease or for a
 * mark before the commit. This keeps its annotations, expressions, key generators and resolvers,
 * and runs the method as a {@link Plan} says. A method that uses another provider's caches is left
 * to Spring.
 */
final class FreshetInterceptor extends CacheInterceptor {
  private final BeanFactory beans;
  private final Map<Class<?>, Map<Method, Optional<Plan>>> plans = new ConcurrentHashMap<>();
  private volatile boolean resolved;
  private volatile @Nullable FreshetCacheManager manager;

  FreshetInterceptor(CacheInterceptor original, BeanFactory beans) {
    this.beans = beans;
    configure(
        original::getErrorHandler, original::getKeyGenerator, original::getCacheResolver, null);
    setCacheOperationSource(original.getCacheOperationSource());
    setBeanFactory(beans);
  }

  /** Plans every method now, so that a mistake stops start-up and each cache knows its types. */
  @Override
  public void afterSingletonsInstantiated() {
    resolve();
    if (getCacheOperationSource() instanceof Operations operations) {
      for (Class<?> type : operations.advisedClasses()) {
        // The methods of a JDK proxy, such as a repository, have lost their generic types.
        for (Class<?> declaring :
            Proxy.isProxyClass(type) ? type.getInterfaces() : new Class<?>[] {type}) {
          for (Method method :
              ReflectionUtils.getUniqueDeclaredMethods(
                  declaring, ReflectionUtils.USER_DECLARED_METHODS)) {
            var unused = plan(method, type, type);
          }
        }
      }
    }
  }

  private void resolve() {
    super.afterSingletonsInstantiated();
    manager = beans.getBeanProvider(FreshetCacheManager.class).getIfAvailable();
    resolved = true;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    if (!resolved) {
      // Spring skips the cache during start-up, but a skipped eviction would leave a stale entry.
      try {
        resolve();
      } catch (BeansException e) {
        return invocation.proceed(); // The cache manager is itself still being created.
      }
    }
    Object target = requireNonNull(invocation.getThis());
    var call = new Call(invocation, target);
    Plan plan = planFor(invocation.getMethod(), target);
    return plan != null && plan.usesOnlyFreshet(call) ? plan.run(call) : super.invoke(invocation);
  }

  private @Nullable Plan planFor(Method method, Object target) {
    Map<Method, Optional<Plan>> ofClass = plans.get(target.getClass());
    Optional<Plan> plan = ofClass == null ? null : ofClass.get(method);
    if (plan == null) {
      plan = plan(method, AopProxyUtils.ultimateTargetClass(target), target.getClass());
      plans.computeIfAbsent(target.getClass(), type -> new ConcurrentHashMap<>()).put(method, plan);
    }
    return plan.orElse(null);
  }

  private Optional<Plan> plan(Method method, Class<?> targetClass, Class<?> beanClass) {
    Collection<CacheOperation> operations =
        requireNonNull(getCacheOperationSource()).getCacheOperations(method, targetClass);
    if (operations == null) {
      return Optional.empty();
    }
    Method specific =
        Proxy.isProxyClass(beanClass)
            ? method
            : AopUtils.getMostSpecificMethod(method, targetClass);
    Shape shape = Shape.of(specific, beanClass);
    FreshetCacheManager freshet = manager;
    if (freshet == null || shape == null) {
      boolean cachingIsOff =
          beans.getBeanProvider(CacheManager.class).getIfUnique() instanceof NoOpCacheManager;
      if (!cachingIsOff && operations.stream().anyMatch(Operations.Own.class::isInstance)) {
        throw Plan.needsFreshet(method);
      }
      return Optional.empty();
    }
    List<Step> steps =
        operations.stream()
            .map(operation -> step(operation, method, specific, targetClass))
            .toList();
    return Optional.of(new Plan(freshet.platform(), specific, shape, steps));
  }

  private Step step(
      CacheOperation operation, Method method, Method specific, Class<?> targetClass) {
    CacheOperationMetadata metadata = getCacheOperationMetadata(operation, method, targetClass);
    boolean simpleKeys =
        operation.getKeyGenerator().isEmpty()
            && getKeyGenerator().getClass() == SimpleKeyGenerator.class;
    return new Step(
        operation,
        specific,
        simpleKeys,
        fixedCaches(operation),
        call -> new Evaluation(metadata, call));
  }

  /** The operation's caches if they are Freshet's and the same on every call. */
  private @Nullable List<Entries> fixedCaches(CacheOperation operation) {
    if (Step.isAboutTags(operation)) {
      return List.of();
    }
    CacheManager chosen = null;
    if (!operation.getCacheManager().isEmpty()) {
      chosen = getBean(operation.getCacheManager(), CacheManager.class);
    } else if (getCacheResolver() instanceof SimpleCacheResolver simple
        && simple.getClass() == SimpleCacheResolver.class) {
      chosen = simple.getCacheManager();
    }
    return chosen instanceof FreshetCacheManager freshet
            && operation.getCacheResolver().isEmpty()
            && !operation.getCacheNames().isEmpty()
        ? Step.entriesOf(operation.getCacheNames().stream().map(freshet::getCache).toList())
        : null;
  }

  @Override
  protected Collection<? extends Cache> getCaches(
      CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
    if (Step.isAboutTags(context.getOperation())) {
      return List.of();
    }
    Collection<? extends Cache> caches = super.getCaches(context, resolver);
    for (Cache cache : caches) {
      // Where the method is left to Spring, its fills come as puts and must not be taken on trust.
      if (context.getOperation() instanceof CacheableOperation
          && cache instanceof NamedCache named) {
        named.entries().noteLoader();
      }
    }
    return caches;
  }

  private final class Evaluation extends CacheOperationContext implements Expressions {
    Evaluation(CacheOperationMetadata metadata, Call call) {
      super(metadata, call.arguments(), call.target());
    }

    @Override
    public Collection<? extends Cache> caches() {
      return getCaches();
    }

    @Override
    public boolean condition(@Nullable Object result) {
      return isConditionPassing(result);
    }

    @Override
    public boolean unless(@Nullable Object result) {
      return !canPutToCache(result);
    }

    @Override
    public @Nullable Object key(@Nullable Object result) {
      return generateKey(result);
    }
  }
}
