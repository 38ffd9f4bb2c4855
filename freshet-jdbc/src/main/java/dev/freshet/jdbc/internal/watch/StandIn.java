package dev.freshet.jdbc.internal.watch;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.UndeclaredThrowableException;
import java.sql.SQLException;
import java.sql.Wrapper;
import org.jspecify.annotations.Nullable;

/** What every proxy for a JDBC object does alike: identity, unwrapping and forwarding. */
abstract class StandIn<T extends Wrapper> implements InvocationHandler {
  private static final Object[] NO_ARGUMENTS = {};

  final T target;

  StandIn(T target) {
    this.target = target;
  }

  /** Answers a call to one of the JDBC interface's own methods. */
  abstract @Nullable Object handle(Object proxy, Method method, Object[] args) throws SQLException;

  /** Hears that the caller has been given the object behind the proxy. */
  void unwrapped() throws SQLException {}

  final <P> P proxy(Class<P> type) {
    return type.cast(
        Proxy.newProxyInstance(StandIn.class.getClassLoader(), new Class<?>[] {type}, this));
  }

  @Override
  public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] given)
      throws SQLException {
    Object[] args = given == null ? NO_ARGUMENTS : given;
    Class<?> owner = method.getDeclaringClass();
    if (owner != Object.class && owner != Wrapper.class) {
      return handle(proxy, method, args);
    }
    return switch (method.getName()) {
      case "equals" -> proxy == args[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "isWrapperFor" ->
          ((Class<?>) args[0]).isInstance(proxy) || target.isWrapperFor((Class<?>) args[0]);
      case "unwrap" -> {
        Class<?> type = (Class<?>) args[0];
        if (type.isInstance(proxy)) {
          yield proxy;
        }
        Object inner = target.unwrap(type);
        unwrapped();
        yield inner;
      }
      default -> forward(method, args);
    };
  }

  final @Nullable Object forward(Method method, Object[] args) throws SQLException {
    try {
      return method.invoke(target, args);
    } catch (InvocationTargetException e) {
      Throwable cause = requireNonNull(e.getCause());
      if (cause instanceof SQLException failure) {
        throw failure;
      }
      if (cause instanceof Error error) {
        throw error;
      }
      throw cause instanceof RuntimeException failure
          ? failure
          : new UndeclaredThrowableException(cause);
    } catch (IllegalAccessException e) {
      throw new LinkageError("JDBC methods are public", e);
    }
  }
}
