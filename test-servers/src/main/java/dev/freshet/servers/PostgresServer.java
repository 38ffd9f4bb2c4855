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

  /** Starts a hot standby that streams from this server. */
  public PostgresServer startReplica() {
    return Workspace.open("postgres", Signal.QUIT, this::startReplica);
  }

  private PostgresServer startReplica(Workspace workspace) throws IOException {
    handOver(workspace);
    workspace.run(
        unprivileged(
            Binaries.companion(binary(), "pg_basebackup"),
            "--pgdata=data",
            "--dbname=host=%s port=%d user=%s password=%s"
                .formatted(Ports.HOST, port(), USER, PASSWORD),
            "--write-recovery-conf",
            "--checkpoint=fast",
            "--no-manifest",
            "--no-sync"));
    return serve(
        workspace, List.of("started streaming WAL", "ready to accept read-only connections"));
  }

  private static PostgresServer start(Workspace workspace, String[] settings) throws IOException {
    Path password = Files.writeString(workspace.directory().resolve("password"), PASSWORD);
    handOver(workspace);
    workspace.run(
        unprivileged(
            Binaries.companion(binary(), "initdb"),
            "--pgdata=data",
            "--username=" + USER,
            "--pwfile=" + password,
            "--auth=password",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync"));
    return serve(workspace, List.of("ready to accept connections"), settings);
  }

  private static PostgresServer serve(Workspace workspace, List<String> ready, String... settings)
      throws IOException {
    int port = Ports.free();
    List<String> command = unprivileged(binary(), "-D", "data", "-p", Integer.toString(port));
    Stream.concat(DEFAULTS.stream(), Stream.of(settings))
        .forEach(setting -> command.addAll(List.of("-c", setting)));
    workspace.serve(command, () -> ready.stream().allMatch(workspace.log()::contains));
    return new PostgresServer(workspace, port);
  }

  private static Path binary() {
    return Binaries.find("FRESHET_POSTGRES", "PostgreSQL", "postgres");
  }

  private static void handOver(Workspace workspace) throws IOException {
    if (Workspace.ROOT) {
      workspace.run(List.of("chown", "-R", "nobody", workspace.directory().toString()));
    }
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
