package dev.freshet.cli;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.Freshet;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;

/** Runs the command against a namespace of its own. */
final class Shell {
  private static final AtomicInteger NAMESPACES = new AtomicInteger();

  final String namespace = "shop" + NAMESPACES.incrementAndGet();
  private final String uri;

  Shell(String uri) {
    this.uri = uri;
  }

  static int closedPort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** A command that has started. */
  static final class Run {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final FutureTask<Integer> status;

    private Run(List<String> arguments) {
      status =
          new FutureTask<>(
              () ->
                  FreshetCommand.commandLine()
                      .setOut(new PrintWriter(out, true))
                      .setErr(new PrintWriter(err, true))
                      .execute(arguments.toArray(String[]::new)));
      var thread = new Thread(status);
      thread.setDaemon(true);
      thread.start();
    }

    int status() throws Exception {
      return status.get(60, SECONDS);
    }

    String out() throws Exception {
      status();
      return out.toString();
    }

    String err() throws Exception {
      status();
      return err.toString();
    }

    JsonNode json() throws Exception {
      return new ObjectMapper().readTree(out());
    }

    Run awaitNote(String text) {
      Awaitility.await()
          .atMost(Duration.ofSeconds(60))
          .pollInterval(Duration.ofMillis(10))
          .until(() -> err.toString().contains(text));
      return this;
    }
  }

  /** Starts an application's node. */
  Freshet node() {
    // A long timeout, so that a busy machine is not taken for an outage.
    return Freshet.builder().store(uri).namespace(namespace).timeout(Duration.ofSeconds(5)).build();
  }

  Run start(String... arguments) {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("--redis", uri, "--namespace", namespace));
    return new Run(all);
  }

  Run run(String... arguments) throws Exception {
    Run run = start(arguments);
    run.status();
    return run;
  }
}
