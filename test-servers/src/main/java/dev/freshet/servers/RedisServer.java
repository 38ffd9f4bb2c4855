package dev.freshet.servers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A private Redis server, which saves only when told to. The environment variable {@code
 * FRESHET_REDIS_SERVER} chooses another binary, such as Valkey's.
 */
public final class RedisServer implements AutoCloseable {
  private final Workspace workspace;
  private final int port;
  private final List<String> arguments;
  private final List<String> command = new ArrayList<>();
  private volatile Process process;

  private RedisServer(Workspace workspace, List<String> arguments) throws IOException {
    this.workspace = workspace;
    this.port = Ports.free();
    this.arguments = arguments;
    Path binary =
        Binaries.find("FRESHET_REDIS_SERVER", "Redis 7 or later", "redis-server", "valkey-server");
    // A file, because Sentinel and CONFIG REWRITE need one.
    Path config =
        Files.writeString(
            workspace.directory().resolve("redis.conf"),
            "bind %s\nport %d\nsave \"\"\n".formatted(Ports.HOST, port));
    command.addAll(List.of(binary.toString(), config.toString()));
    command.addAll(arguments);
    this.process = serve();
  }

  /** Starts a server with extra arguments, such as {@code "--maxmemory", "2mb"}. */
  public static RedisServer start(String... arguments) {
    return Workspace.open("redis", Signal.KILL, w -> new RedisServer(w, List.of(arguments)));
  }

  /** Returns {@code redis://127.0.0.1:PORT}. */
  public String uri() {
    return "redis://" + Ports.HOST + ":" + port;
  }

  public int port() {
    return port;
  }

  /** Returns what the server has logged. */
  public String log() {
    return workspace.log();
  }

  /**
   * Runs one command on a new connection, logging in first if the server was started with {@code
   * --requirepass}. Returns the reply as text: an array one element a line, and nil as "".
   *
   * @throws IllegalStateException if the reply is an error
   */
  public String command(String... words) {
    try {
      int password = arguments.indexOf("--requirepass") + 1;
      return password == 0
          ? Resp.call(port, words)
          : Resp.call(port, new String[] {"AUTH", arguments.get(password)}, words);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the server as {@code kill -9} does. Its files stay for {@link #restart}. */
  public void kill() {
    Workspace.kill(process);
  }

  /** Kills the server if it is running, and starts it on the same port from its last SAVE. */
  public void restart() {
    kill();
    try {
      process = serve();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Freezes the server. Its connections stay open, and commands sent meanwhile run late. */
  public void pause() {
    Signal.STOP.send(process);
  }

  public void resume() {
    Signal.CONT.send(process);
  }

  @Override
  public void close() {
    workspace.close();
  }

  private Process serve() throws IOException {
    return workspace.serve(command, this::isReady);
  }

  private boolean isReady() {
    String info = command("INFO");
    // The directory's name tells this server from another that took the port first.
    return info.contains(workspace.directory().getFileName().toString())
        && !info.contains("\nloading:1");
  }
}
