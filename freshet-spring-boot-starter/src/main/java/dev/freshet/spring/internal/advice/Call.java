package dev.freshet.spring.internal.advice;

import dev.freshet.internal.read.Failures;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;

/** One call of an annotated method. */
record Call(MethodInvocation invocation, Object target) {
  Object[] arguments() {
    return invocation.getArguments();
  }

  /** Calls the method, letting whatever it throws through as it is. It can be called again. */
  @Nullable Object proceed() {
    return proceed(
        invocation instanceof ProxyMethodInvocation proxied
            ? proxied.invocableClone()
            : invocation);
  }

  @Nullable Object proceedWith(Object argument) {
    return proceed(((ProxyMethodInvocation) invocation).invocableClone(new Object[] {argument}));
  }

  static @Nullable Object proceed(MethodInvocation invocation) {
    try {
      return invocation.proceed();
    } catch (Throwable e) {
      throw Failures.rethrow(e);
    }
  }
}
