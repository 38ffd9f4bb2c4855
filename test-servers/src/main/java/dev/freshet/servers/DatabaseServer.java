package dev.freshet.servers;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A private SQL server, tuned to start quickly and not for durability. The caller brings the JDBC
 * driver.
 */
public abstract sealed class DatabaseServer implements AutoCloseable
    permits PostgresServer, MariaDbServer {
  /** The superuser's name. */
  public static final String USER = "freshet";

  /** The superuser's password. */
  public static final String PASSWORD = "freshet-test";

  private final Workspace workspace;
  private final int port;
  private final String subprotocol;
  private final String systemDatabase;
  private final AtomicInteger databases = new AtomicInteger();

  DatabaseServer(Workspace workspace, int port, String subprotocol, String systemDatabase) {
    this.workspace = workspace;
    this.port = port;
    this.subprotocol = subprotocol;
    this.systemDatabase = systemDatabase;
  }

  public int port() {
    return port;
  }

  /** Creates an empty database and returns its JDBC URL, which carries the credentials. */
  public String newDatabase() {
    String name = "test" + databases.incrementAndGet();
    try (Connection connection = DriverManager.getConnection(url(systemDatabase));
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    } catch (SQLException e) {
      throw new IllegalStateException("Could not create a database. The log:\n" + log(), e);
    }
    return url(name);
  }

  /** Returns the JDBC URL of a database on this server. */
  public String url(String database) {
    return "jdbc:%s://%s:%d/%s?user=%s&password=%s"
        .formatted(subprotocol, Ports.HOST, port, database, USER, PASSWORD);
  }

  /** Returns what the server has logged. */
  public String log() {
    return workspace.log();
  }

  @Override
  public void close() {
    workspace.close();
  }
}
