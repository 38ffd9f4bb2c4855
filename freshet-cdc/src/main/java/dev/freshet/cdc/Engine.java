package dev.freshet.cdc;

import static java.util.stream.Collectors.joining;

import dev.freshet.cdc.internal.StartingOffset;
import dev.freshet.error.FreshetException;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of Debezium's embedded engine, on threads of its own. It never restarts itself. */
final class Engine implements AutoCloseable {
  /** Takes the changes in the log's order. The server hears of a batch only after it returns. */
  interface Sink {
    void accept(List<Change> changes) throws SQLException, InterruptedException;
  }

  private static final Logger logger = LoggerFactory.getLogger(Follower.class);
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final AtomicLong RUNS = new AtomicLong();

  private static final Map<String, String> SETTINGS =
      Map.ofEntries(
          Map.entry("offset.storage", StartingOffset.class.getName()),
          Map.entry("offset.flush.interval.ms", "500"),
          Map.entry("skipped.operations", "none"),
          Map.entry("tombstones.on.delete", "false"),
          // By default a value that cannot be converted becomes a NULL, which names no key.
          Map.entry("event.converting.failure.handling.mode", "fail"),
          Map.entry("errors.max.retries", "0"),
          Map.entry("poll.interval.ms", "10"),
          Map.entry("max.batch.size", "1024"),
          Map.entry("max.queue.size", "4096"),
          Map.entry("max.queue.size.in.bytes", Integer.toString(16 << 20)),
          Map.entry("record.processing.threads", "1"),
          Map.entry("statistics.metrics.enabled", "false"),
          Map.entry("extended.headers.enabled", "false"));

  /** Completes when the engine stops, with the reason. */
  final CompletableFuture<Throwable> stopped = new CompletableFuture<>();

  private final CompletableFuture<Void> settled = new CompletableFuture<>();
  private final DebeziumEngine<ChangeEvent<SourceRecord, SourceRecord>> engine;
  private final Sink sink;

  Engine(
      Address address, Map<String, String> connector, Map<Table, Set<String>> columns, Sink sink) {
    this.sink = sink;
    this.engine =
        DebeziumEngine.create(Connect.class)
            .using(settings(address, connector, columns))
            .using(Engine.class.getClassLoader())
            .using(
                (success, message, error) ->
                    stop(error != null ? error : new FreshetException(message)))
            .using(
                new DebeziumEngine.ConnectorCallback() {
                  @Override
                  public void pollingStarted() {
                    settled.complete(null);
                  }
                })
            .notifying(this::handle)
            .build();
    startThread(engine);
  }

  private void startThread(Runnable task) {
    var thread = new Thread(task, "freshet-follower-engine");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((unused, error) -> stop(error));
    thread.start();
  }

  private static Properties settings(
      Address address, Map<String, String> connector, Map<Table, Set<String>> columns) {
    var settings = new Properties();
    settings.putAll(SETTINGS);
    settings.putAll(connector);
    // Debezium names its MBeans after these, and waits if a name is taken.
    String name = "freshet-" + RUNS.incrementAndGet();
    settings.put("name", name);
    settings.put("topic.prefix", name);
    settings.put("database.hostname", address.host);
    settings.put("database.port", address.port);
    settings.put("table.include.list", patterns(columns.keySet().stream().map(Table::toString)));
    settings.put(
        "column.include.list",
        patterns(
            columns.entrySet().stream()
                .flatMap(table -> table.getValue().stream().map(c -> table.getKey() + "." + c))));
    return settings;
  }

  /** Debezium splits the list at commas before it compiles anything, so Pattern.quote won't do. */
  private static String patterns(Stream<String> names) {
    return names
        .map(name -> name.codePoints().mapToObj(Engine::pattern).collect(joining()))
        .collect(joining(","));
  }

  private static String pattern(int character) {
    return Character.isLetterOrDigit(character) || character == '_'
        ? Character.toString(character)
        : "\\x{" + Integer.toHexString(character) + '}';
  }

  private void handle(
      List<ChangeEvent<SourceRecord, SourceRecord>> events,
      DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
      throws InterruptedException {
    // After a batch that failed, confirming a later one would move the slot past both.
    if (events.isEmpty() || stopped.isDone()) {
      return;
    }
    try {
      sink.accept(events.stream().flatMap(event -> Change.of(event.value()).stream()).toList());
    } catch (SQLException | InterruptedException | RuntimeException e) {
      stop(e);
      return;
    }
    committer.markProcessed(events.get(events.size() - 1));
    committer.markBatchFinished();
  }

  private void stop(Throwable reason) {
    stopped.complete(reason);
    settled.complete(null);
  }

  @Override
  public void close() {
    close(PATIENCE);
  }

  /** Debezium refuses to stop while it is starting. If that takes too long, it is stopped later. */
  void close(Duration patience) {
    stopped.complete(new CancellationException());
    settled.copy().completeOnTimeout(null, patience.toMillis(), TimeUnit.MILLISECONDS).join();
    if (settled.isDone()) {
      shutDown();
    } else {
      // Not on the thread that settles it, which is one that the shutdown waits for.
      var unused = settled.thenRun(() -> startThread(this::shutDown));
    }
  }

  private void shutDown() {
    try {
      engine.close();
    } catch (IOException | RuntimeException e) {
      logger.debug("Debezium had stopped already, or could not be stopped.", e);
    }
  }
}
