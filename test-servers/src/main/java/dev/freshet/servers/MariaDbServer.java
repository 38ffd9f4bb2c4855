package dev.freshet.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A private MariaDB server. The environment variable {@code FRESHET_MARIADBD} chooses another
 * {@code mariadbd} binary.
 */
public final class MariaDbServer extends DatabaseServer {
  private static final AtomicInteger REPLICA_IDS = new AtomicInteger(100);

  private static @Nullable MariaDbServer shared;

  private MariaDbServer(Workspace workspace, int port) {
    super(workspace, port, "mariadb", "mysql");
  }

  /** Returns this JVM's common server, started on first use. Do not close it. */
  public static synchronized MariaDbServer shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** Starts a server with extra settings, such as {@code "log-bin"} or {@code "server-id=1"}. */
  public static MariaDbServer start(String... settings) {
    return Workspace.open("mariadb", Signal.KILL, workspace -> start(workspace, settings));
  }

  /**
   * Starts a replica that replays this server's binary log from its beginning. This server must
   * have been started with {@code "log-bin"}.
   */
  public MariaDbServer startReplica() {
    MariaDbServer replica = start("server-id=" + REPLICA_IDS.incrementAndGet(), "relay-log=relay");
    try (Connection connection = DriverManager.getConnection(replica.url("mysql"));
        Statement statement = connection.createStatement()) {
      statement.execute(
          """
          CHANGE MASTER TO master_host = '%s', master_port = %d, master_user = '%s',
            master_password = '%s', master_use_gtid = slave_pos
          """
              .formatted(Ports.HOST, port(), USER, PASSWORD));
      statement.execute("START SLAVE");
      return replica;
    } catch (SQLException e) {
      replica.close();
      throw new IllegalStateException("Could not start replication", e);
    }
  }

  private static MariaDbServer start(Workspace workspace, String[] settings) throws IOException {
    Path mariadbd = Binaries.find("FRESHET_MARIADBD", "the MariaDB server", "mariadbd");
    Path directory = workspace.directory();
    List<String> install = command(Binaries.companion(mariadbd, "mariadb-install-db"), directory);
    install.add("--skip-test-db");
    workspace.run(install);

    Path account =
        Files.writeString(
            directory.resolve("account.sql"),
            """
            SET sql_log_bin = 0;
            GRANT ALL ON *.* TO '%s'@'%s' IDENTIFIED BY '%s' WITH GRANT OPTION;
            """
                .formatted(USER, Ports.HOST, PASSWORD));
    int port = Ports.free();
    List<String> command = command(mariadbd, directory);
    command.addAll(
        List.of(
            "--bind-address=" + Ports.HOST,
            "--port=" + port,
            "--socket=mariadb.sock",
            "--init-file=" + account,
            "--character-set-server=utf8mb4",
            "--max-connections=200"));
    Stream.of(settings).forEach(setting -> command.add("--" + setting));
    workspace.serve(command, () -> workspace.log().contains("ready for connections"));
    return new MariaDbServer(workspace, port);
  }

  /** Returns the program with the options that installing and serving have in common. */
  private static List<String> command(Path program, Path directory) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + directory.resolve("data"),
                // A starting server deletes every temporary table that it finds in its tmpdir.
                "--tmpdir=" + directory,
                "--skip-name-resolve",
                "--debug-no-sync",
                "--innodb-log-file-size=16M",
                "--innodb-flush-log-at-trx-commit=0"));
    if (Workspace.ROOT) {
      command.add("--user=root");
    }
    return command;
  }
}
