package dev.freshet;

import static dev.freshet.internal.read.Settings.requireDuration;

import dev.freshet.internal.journal.LocalQueues;
import dev.freshet.internal.node.LogFollower;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.node.Reporter;
import dev.freshet.internal.node.SystemEnvironment;
import dev.freshet.internal.store.EmbeddedStore;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Environment;
import dev.freshet.spi.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Configures a node. Every option has a default. Not thread-safe. */
public final class FreshetBuilder {
  private static final String DEFAULT_NAMESPACE = "freshet";
  private static final Pattern NAMESPACE = Pattern.compile("[A-Za-z0-9._-]{1,64}");

  private final List<Consumer<? super Event>> listeners = new ArrayList<>();
  private String uri = Stores.EMBEDDED;
  private @Nullable Store store;
  private @Nullable Environment environment;
  private @Nullable Path journal;
  private Duration timeout = Duration.ofMillis(500);
  private Duration syncWindow = Duration.ofMillis(4);
  private long embeddedBytes = Runtime.getRuntime().maxMemory() / 8;

  String namespace = DEFAULT_NAMESPACE;
  @Nullable Executor executor;
  boolean refuseDegradedWrites;
  int outageLoads = 32;
  int outageQueue = 10_000;

  FreshetBuilder() {}

  /**
   * The store, such as {@code redis://localhost:6379}. The default, {@code embedded:}, is in this
   * JVM's memory, and so is for an application that runs as one instance.
   */
  public FreshetBuilder store(String uri) {
    this.uri = Arguments.present(uri, "The store's URI").strip();
    this.store = null;
    return this;
  }

  /** A store that is already configured. The node takes its namespace, and will close it. */
  public FreshetBuilder store(Store store) {
    this.store = Arguments.present(store, "store");
    return this;
  }

  /** Keeps this application's entries apart from others' on a server. "freshet" by default. */
  public FreshetBuilder namespace(String namespace) {
    if (!NAMESPACE.matcher(Arguments.present(namespace, "namespace")).matches()) {
      throw new IllegalArgumentException(
          "A namespace must be 1 to 64 letters, digits, dots, dashes or underscores.");
    }
    this.namespace = namespace;
    return this;
  }

  /**
   * How long a call waits for a silent store before the node goes on without it. 500 ms by default.
   * Use the same on all nodes, since each allows the others that long to notice an outage.
   */
  public FreshetBuilder timeout(Duration timeout) {
    this.timeout = requireDuration(timeout, "timeout");
    return this;
  }

  /**
   * How long one sync lets a node serve from process memory, and so how long a write takes. 4 ms by
   * default, 50 at most; keep it above twice the round trip to the store. All nodes follow the one
   * that created the log.
   */
  public FreshetBuilder syncWindow(Duration window) {
    if (requireDuration(window, "syncWindow").compareTo(LogFollower.MAX_WINDOW) > 0) {
      throw new IllegalArgumentException(
          "syncWindow is " + window + ". Give at most 50 ms, or use maxStaleness on the cache.");
    }
    this.syncWindow = window;
    return this;
  }

  /** Roughly how much heap the embedded store may take. An eighth of the maximum by default. */
  public FreshetBuilder embeddedBytes(long bytes) {
    Arguments.atLeast(1024, bytes, "embeddedBytes");
    this.embeddedBytes = bytes;
    return this;
  }

  /**
   * An existing directory in which the embedded store keeps the queues of write-behind caches and
   * counters, forcing each write to disk. It needs {@code com.h2database:h2} on the class path.
   */
  public FreshetBuilder journal(Path directory) {
    this.journal = Arguments.present(directory, "The journal's directory");
    return this;
  }

  /**
   * While the store is unreachable, stops writes before their commit with a {@link
   * dev.freshet.error.WriteRefusedException}. By default they go ahead, and their keys are owed.
   */
  public FreshetBuilder refuseDegradedWrites() {
    this.refuseDegradedWrites = true;
    return this;
  }

  /**
   * While the store is unreachable, how many loads may run at once and how many more may wait.
   * Others fail with an {@link dev.freshet.error.OverloadedException}. 32 and 10,000 by default.
   */
  public FreshetBuilder outageLoads(int running, int waiting) {
    Arguments.atLeast(1, running, "The number of running loads");
    Arguments.atLeast(0, waiting, "The number of waiting loads");
    this.outageLoads = running;
    this.outageQueue = waiting;
    return this;
  }

  /** Adds a listener. What it throws is logged and goes no further. */
  public FreshetBuilder listener(Consumer<? super Event> listener) {
    listeners.add(Arguments.present(listener, "listener"));
    return this;
  }

  /** Runs asynchronous reads, which block it. By default, 64 threads with a queue of 10,000. */
  public FreshetBuilder executor(Executor executor) {
    this.executor = Arguments.present(executor, "executor");
    return this;
  }

  /** Replaces time, randomness and threads, for tests and simulations. The node will close it. */
  public FreshetBuilder environment(Environment environment) {
    this.environment = Arguments.present(environment, "environment");
    return this;
  }

  /**
   * Starts the node. If the store is down it starts all the same, and joins when it can.
   *
   * @throws IllegalArgumentException if the URI is wrong
   * @throws dev.freshet.error.FreshetException if the store rejects the node, as for a wrong
   *     password
   */
  public Freshet build() {
    Environment chosen = environment != null ? environment : new SystemEnvironment();
    var reporter = new Reporter(listeners);
    Store opened = openStore(chosen);
    LocalQueues queues = openQueues(opened, chosen);
    return new Freshet(Node.assemble(chosen, opened, timeout, syncWindow, reporter), this, queues);
  }

  private @Nullable LocalQueues openQueues(Store opened, Environment chosen) {
    if (journal == null) {
      String risk = "It is in memory only. Give Freshet.builder() a journal(directory).";
      return opened.isShared() ? null : LocalQueues.inMemory(chosen::nanoTime, risk);
    }
    if (opened.isShared()) {
      opened.close();
      throw new IllegalStateException(
          "A journal is for the embedded store, and Redis keeps the queues itself. Leave it out.");
    }
    return LocalQueues.inDirectory(chosen::nanoTime, journal);
  }

  private Store openStore(Environment chosen) {
    if (store != null) {
      // Outbox rows are filed under the namespace. Under another, they would reach the wrong store.
      String its = store.namespace().orElse(namespace);
      if (!its.equals(namespace) && !namespace.equals(DEFAULT_NAMESPACE)) {
        store.close();
        throw new IllegalArgumentException(
            "The store was opened for namespace '%s', not '%s'. Set it on the store alone."
                .formatted(its, namespace));
      }
      namespace = its;
      return store;
    }
    return uri.matches("(?i)embedded(:(//)?)?")
        ? new EmbeddedStore(chosen::nanoTime, embeddedBytes)
        : Stores.open(uri, namespace, timeout);
  }
}
