package dev.freshet.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A main class run in another JVM on the current class path. It is spoken to in UTF-8 lines over
 * its standard input and output, by one thread at a time; its standard error is its log.
 */
public final class ChildJvm implements AutoCloseable {
  private static final List<String> QUICK_START =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m");

  private final Workspace workspace;
  private final Process process;
  private final BufferedReader output;
  private @Nullable FutureTask<@Nullable String> nextLine;

  private ChildJvm(Workspace workspace, List<String> command) throws IOException {
    this.workspace = workspace;
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(workspace.toLog());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    this.process = workspace.start(builder);
    this.output = process.inputReader(UTF_8);
  }

  /** Starts a small JVM that is tuned to start quickly. */
  public static ChildJvm start(Class<?> main, String... arguments) {
    return start(QUICK_START, main, arguments);
  }

  /** Starts a JVM with the given options. */
  public static ChildJvm start(List<String> jvmOptions, Class<?> main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"));
    command.addAll(jvmOptions);
    command.add(main.getName());
    command.addAll(List.of(arguments));
    return Workspace.open(main.getSimpleName(), Signal.KILL, w -> new ChildJvm(w, command));
  }

  /** Writes a line to the child's standard input. */
  public void send(String line) {
    try {
      Writer input = process.outputWriter(UTF_8);
      input.write(line + "\n");
      input.flush();
    } catch (IOException e) {
      throw new UncheckedIOException("The child no longer reads. Its log:\n" + log(), e);
    }
  }

  /** Returns the child's next line, or fails with its log if it ends or stays silent for 90 s. */
  public String receive() {
    return receive(Workspace.PATIENCE);
  }

  /** Returns the child's next line, or fails with its log. A late line goes to the next call. */
  public String receive(Duration timeout) {
    if (nextLine == null) {
      nextLine = new FutureTask<>(output::readLine);
      Thread reader = new Thread(nextLine, "child-jvm-reader");
      reader.setDaemon(true);
      reader.start();
    }
    try {
      String line = nextLine.get(timeout.toNanos(), NANOSECONDS);
      nextLine = null;
      if (line == null) {
        throw workspace.failure("ended with status " + awaitExit() + " before it answered");
      }
      return line;
    } catch (TimeoutException e) {
      throw workspace.failure("did not answer within " + timeout);
    } catch (ExecutionException e) {
      throw workspace.failure("could not be read (" + e.getCause() + ")");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted while waiting for the child", e);
    }
  }

  /** Sends a line and returns the next one received. */
  public String ask(String line) {
    send(line);
    return receive();
  }

  /** Waits for the child to end by itself, and returns its exit status. */
  public int awaitExit() {
    if (!Workspace.exits(process, Workspace.PATIENCE)) {
      throw workspace.failure("did not end within " + Workspace.PATIENCE);
    }
    return process.exitValue();
  }

  /** Returns what the child has written to its standard error. */
  public String log() {
    return workspace.log();
  }

  /** Ends the child as {@code kill -9} does. */
  public void kill() {
    Workspace.kill(process);
  }

  /** Freezes the child, as a long garbage collection would. */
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
}
