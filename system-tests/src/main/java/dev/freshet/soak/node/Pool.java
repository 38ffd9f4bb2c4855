package dev.freshet.soak.node;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * A connection pool whose commits, beneath Freshet's wrapper, can be slow or the JVM's last act.
 */
final class Pool extends HikariDataSource {
  private volatile boolean halting;

  Pool(String jdbcUrl) {
    setJdbcUrl(jdbcUrl);
    setMaximumPoolSize(12);
    setMinimumIdle(4);
  }

  void haltAfterNextCommit() {
    halting = true;
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection connection = super.getConnection();
    return (Connection)
        Proxy.newProxyInstance(
            Pool.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (self, method, arguments) -> call(connection, method, arguments));
  }

  private @Nullable Object call(Connection connection, Method method, Object[] arguments)
      throws Throwable {
    if (method.getName().equals("commit") && Thread.currentThread() instanceof Worker) {
      Table.sometimesStall();
      connection.commit();
      if (halting) {
        Runtime.getRuntime().halt(NodeMain.HALTED);
      }
      return null;
    }
    try {
      return method.invoke(connection, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause() == null ? e : e.getCause();
    }
  }
}
