package dev.freshet.spring.db;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;

/** Lets a test act just after the database has committed, where an instance could have died. */
public class SpiedPool extends HikariDataSource {
  static final ThreadLocal<Runnable> AFTER_COMMIT = new ThreadLocal<>();
  static final ThreadLocal<Integer> TAKEN = ThreadLocal.withInitial(() -> 0);

  @Override
  public Connection getConnection() throws SQLException {
    TAKEN.set(TAKEN.get() + 1);
    Connection real = super.getConnection();
    return (Connection)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Connection.class},
            (self, method, arguments) -> {
              try {
                Object result = method.invoke(real, arguments);
                if (method.getName().equals("commit") && AFTER_COMMIT.get() != null) {
                  Runnable hook = AFTER_COMMIT.get();
                  AFTER_COMMIT.remove();
                  hook.run();
                }
                return result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
