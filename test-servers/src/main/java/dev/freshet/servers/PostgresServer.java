package dev.freshet.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A private PostgreSQL server. The environment variable {@code FRESHET_POSTGRES} chooses another
 * {@code postgres} binary.
 */
public final class PostgresServer extends DatabaseServer {
  private static final List<String> DEFAULTS =
      List.of(
          "listen_addresses=" + Ports.HOST,
          "unix_socket_directories=",
          "fsync=off",
          "full_page_writes=off",
          "max_connections=200");

  private static @Nullable PostgresServer shared;

  private PostgresServer(Workspace workspace, int port) {
    super(workspace, port, "postgresql", "postgres");
  }

  /** Returns this JVM's common server, started on first use. Do not close it. */
  public static synchronized PostgresServer shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** Starts a server with extra settings, such as {@code "wal_level=logical"}. */
  public static PostgresServer start(String... settings) {
    // SIGQUIT is the quickest stop that also ends the backends and frees the shared memory.
    return Workspace.open("postgres", Signal.QUIT, workspace -> start(workspace, settings));
  }

  private static PostgresServer start(Workspace workspace, String[] settings) throws IOException {
    Path postgres = Binaries.find("FRESHET_POSTGRES", "PostgreSQL", "postgres");
    Path directory = workspace.directory();
    Path password = Files.writeString(directory.resolve("password"), PASSWORD);
    if (Workspace.ROOT) {
      workspace.run(List.of("chown", "-R", "nobody", directory.toString()));
    }
    workspace.run(
        unprivileged(
            Binaries.companion(postgres, "initdb"),
            "--pgdata=data",
            "--username=" + USER,
            "--pwfile=" + password,
            "--auth=password",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync"));

    int port = Ports.free();
    List<String> command = unprivileged(postgres, "-D", "data", "-p", Integer.toString(port));
    Stream.concat(DEFAULTS.stream(), Stream.of(settings))
        .forEach(setting -> command.addAll(List.of("-c", setting)));
    workspace.serve(command, () -> workspace.log().contains("ready to accept connections"));
    return new PostgresServer(workspace, port);
  }

  /**
   * PostgreSQL refuses root. Unlike su, setpriv becomes the program, so the pid is the server's.
   */
  private static List<String> unprivileged(Path program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (Workspace.ROOT) {
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.add(program.toString());
    command.addAll(List.of(arguments));
    return command;
  }
}
