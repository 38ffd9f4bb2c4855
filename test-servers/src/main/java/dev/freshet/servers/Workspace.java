package dev.freshet.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A temporary directory, a log, and the processes started in it. None outlives the JVM. */
final class Workspace implements AutoCloseable {
  static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  /** Long, because a loaded machine is slow; a server that exits is reported at once. */
  static final Duration PATIENCE = Duration.ofSeconds(90);

  private static final int PORT_ATTEMPTS = 3;
  private static final Set<Workspace> OPEN = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(Workspace::close)));
  }

  private final String name;
  private final Signal stop;
  private final Path directory;
  private final List<Process> processes = new ArrayList<>();

  /** Starts something in a workspace. */
  interface Starter<T> {
    T start(Workspace workspace) throws IOException;
  }

  private Workspace(String name, Signal stop) throws IOException {
    this.name = name;
    this.stop = stop;
    this.directory = Files.createTempDirectory("freshet-" + name + "-");
    OPEN.add(this);
    Files.createFile(logFile());
  }

  /** Runs {@code starter} in a new workspace, whose processes will be ended with {@code stop}. */
  static <T> T open(String name, Signal stop, Starter<T> starter) {
    try {
      for (int attempt = 1; ; attempt++) {
        Workspace workspace = new Workspace(name, stop);
        try {
          return starter.start(workspace);
        } catch (IOException | RuntimeException e) {
          // Another process can take a free port before the server binds it.
          boolean lostPort = workspace.log().contains("Address already in use");
          workspace.close();
          if (!lostPort || attempt == PORT_ATTEMPTS) {
            throw e;
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Could not start " + name + ": " + e.getMessage(), e);
    }
  }

  Path directory() {
    return directory;
  }

  Redirect toLog() {
    return Redirect.appendTo(logFile().toFile());
  }

  synchronized Process start(ProcessBuilder builder) throws IOException {
    Process process = builder.start();
    processes.add(process);
    return process;
  }

  /** Runs a set-up command to its end. */
  void run(List<String> command) throws IOException {
    Process process = launch(command);
    if (!exits(process, PATIENCE) || process.exitValue() != 0) {
      throw failure("could not be set up by " + command);
    }
  }

  /** Starts a server and polls {@code ready}, which may throw until the server answers. */
  Process serve(List<String> command, Callable<Boolean> ready) throws IOException {
    Process process = launch(command);
    long start = System.nanoTime();
    Exception lastProblem = null;
    while (System.nanoTime() - start < PATIENCE.toNanos()) {
      if (exits(process, Duration.ofMillis(10))) {
        throw failure("exited with status " + process.exitValue() + " when started as " + command);
      }
      try {
        if (ready.call()) {
          return process;
        }
      } catch (Exception e) {
        lastProblem = e;
      }
    }
    throw failure("was not ready within " + PATIENCE + " (last problem: " + lastProblem + ")");
  }

  /** Ends a process as {@code kill -9} does, and waits until it is gone. */
  static void kill(Process process) {
    Signal.KILL.trySend(process);
    process.onExit().orTimeout(PATIENCE.toSeconds(), SECONDS).join();
  }

  String log() {
    try {
      return new String(Files.readAllBytes(logFile()), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  IllegalStateException failure(String what) {
    return new IllegalStateException(name + " " + what + ". Its log:\n" + log());
  }

  @Override
  public synchronized void close() {
    if (!OPEN.contains(this)) {
      return;
    }
    for (Process process : processes) {
      if (stop.trySend(process)) {
        process.onExit().completeOnTimeout(process, 10, SECONDS).join();
      }
      kill(process);
    }
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      OPEN.remove(this);
    }
  }

  private Process launch(List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().put("LC_ALL", "C");
    return start(builder.redirectErrorStream(true).redirectOutput(toLog()));
  }

  private Path logFile() {
    return directory.resolve("output.log");
  }

  static boolean exits(Process process, Duration within) {
    try {
      return process.waitFor(within.toMillis(), MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for process " + process.pid(), e);
    }
  }
}
