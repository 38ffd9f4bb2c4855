package dev.freshet.spring.internal.advice;

import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/**
 * Gives the outer advice a place inside the method's transaction, where its result is known and its
 * commit is still to come.
 */
final class InnerAdvice implements MethodInterceptor {
  private static final String HOOK = InnerAdvice.class.getName();

  /** Runs in place of the method, which it is given. */
  interface Hook {
    @Nullable Object around(Supplier<@Nullable Object> method);
  }

  static void install(MethodInvocation invocation, Hook hook) {
    if (invocation instanceof ProxyMethodInvocation proxied) {
      proxied.setUserAttribute(HOOK, hook);
    }
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    return invocation instanceof ProxyMethodInvocation proxied
            && proxied.getUserAttribute(HOOK) instanceof Hook hook
        ? hook.around(() -> Call.proceed(invocation))
        : invocation.proceed();
  }
}
