package dev.freshet.testkit;

import dev.freshet.Freshet;
import dev.freshet.FreshetBuilder;
import dev.freshet.internal.journal.LocalQueues;
import dev.freshet.internal.store.EmbeddedStore;
import dev.freshet.spi.Queues;
import dev.freshet.spi.Store;
import dev.freshet.spi.WriteQueue;
import dev.freshet.testkit.schedule.Route;
import dev.freshet.testkit.schedule.RoutedStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Gives each test real Freshet nodes with no server, on a clock that the test moves, and closes
 * them afterwards. Register it on an instance field, with {@code @RegisterExtension}; nodes may be
 * taken in later fields' initializers. Thread-safe.
 *
 * <p>The clock stands still unless {@link #advance} moves it, or a thread waits inside Freshet, as
 * a write on a shared store does for a few milliseconds. It then runs for as long as the wait.
 */
public final class FreshetExtension implements AfterEachCallback {
  private static final long STORE_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final Duration LONGEST_ADVANCE = Duration.ofDays(366);
  private static final Duration LONGEST_BACKGROUND_WORK = Duration.ofSeconds(10);

  /** What one test has. */
  private static final class Fixture implements Route {
    final ManualTime time = new ManualTime();
    final Store store = new EmbeddedStore(time::now, STORE_BYTES);
    final Queues queues = LocalQueues.inMemory(time::now);
    final List<Freshet> nodes = new CopyOnWriteArrayList<>();
    @Nullable Freshet embedded;

    @Override
    public <T> T send(Step<T> step) {
      return step.action().apply(store);
    }
  }

  /** One node's way to the test's store and queues. */
  private static final class Connection extends RoutedStore implements Queues {
    private final Queues queues;

    Connection(Fixture test) {
      super(test);
      this.queues = test.queues;
    }

    @Override
    public WriteQueue queue(String name, Confirmation confirmation) {
      return queues.queue(name, Confirmation.NONE);
    }

    @Override
    public List<String> queueNames() {
      return queues.queueNames();
    }
  }

  private @Nullable Fixture fixture;

  /** Creates an extension that starts nothing until a test asks for a node. */
  public FreshetExtension() {}

  /** This test's {@link Freshet#embedded()} node. Its store is its own, so writes never wait. */
  public synchronized Freshet embedded() {
    Fixture test = fixture();
    if (test.embedded == null) {
      test.embedded = start(Freshet.builder());
    }
    return test.embedded;
  }

  /** Starts one more node on this test's shared store, which stands in for Redis. */
  public Freshet newNode() {
    return newNode(options -> {});
  }

  /** Like {@link #newNode()}, with options. The store and the environment stay the extension's. */
  public synchronized Freshet newNode(Consumer<FreshetBuilder> options) {
    FreshetBuilder builder = Freshet.builder();
    options.accept(builder);
    return start(builder.store(new Connection(fixture())));
  }

  /**
   * Moves the clock of every node and store forward, running the background work that falls due on
   * the way. It does not wait for a load that has already run for a second of real time.
   */
  public void advance(Duration time) throws InterruptedException {
    if (time.isNegative() || time.compareTo(LONGEST_ADVANCE) > 0) {
      throw new IllegalArgumentException(
          "The clock cannot advance by " + time + ". Give a time from zero to 366 days.");
    }
    fixture().time.advance(time.toNanos());
  }

  /** How far the clock has moved in this test. */
  public Duration elapsed() {
    return Duration.ofNanos(fixture().time.now());
  }

  /**
   * Waits for background work that has begun, such as a refresh, to end.
   *
   * @throws IllegalStateException if some has run for 10 seconds of real time
   */
  public void awaitBackgroundWork() throws InterruptedException {
    if (!fixture().time.settle(LONGEST_BACKGROUND_WORK.toNanos())) {
      throw new IllegalStateException(
          "Freshet's background work has run for 10 s. Is a loader waiting for the test?");
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Fixture ended;
    synchronized (this) {
      ended = fixture;
      fixture = null;
    }
    if (ended != null) {
      try (ended.time) {
        ended.nodes.forEach(Freshet::close);
      }
    }
  }

  private Freshet start(FreshetBuilder builder) {
    Freshet node = builder.environment(fixture().time.newEnvironment()).build();
    fixture().nodes.add(node);
    return node;
  }

  private synchronized Fixture fixture() {
    if (fixture == null) {
      fixture = new Fixture();
    }
    return fixture;
  }
}
