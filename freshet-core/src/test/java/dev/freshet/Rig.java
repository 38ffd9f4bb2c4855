package dev.freshet;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.internal.node.SystemEnvironment;
import dev.freshet.internal.store.EmbeddedStore;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Environment;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;

/** Nodes on one store, a table, and a clock that runs by itself and can be moved forward. */
abstract class Rig {
  final Map<Long, String> rows = new ConcurrentHashMap<>(Map.of(1L, "old", 2L, "two"));
  final AtomicInteger loads = new AtomicInteger();
  final AtomicInteger sleeps = new AtomicInteger();

  /** Chores that are pending or running, of those that were due within a second. */
  final AtomicInteger briefChores = new AtomicInteger();

  final List<Event> events = new CopyOnWriteArrayList<>();

  /** The names of the steps that reached the store. */
  final List<String> steps = Collections.synchronizedList(new ArrayList<>());

  private final AtomicLong skipped = new AtomicLong();
  private final List<Freshet> nodes = new ArrayList<>();

  final EmbeddedStore store = new EmbeddedStore(this::nanoTime, 1 << 28);
  volatile boolean storeIsDown;

  @AfterEach
  void closeNodes() {
    nodes.forEach(Freshet::close);
  }

  String load(long id) {
    loads.incrementAndGet();
    return rows.get(id);
  }

  void skip(Duration time) {
    skipped.addAndGet(time.toNanos());
  }

  private long nanoTime() {
    return System.nanoTime() + skipped.get();
  }

  Freshet node() {
    return node(options -> options);
  }

  Freshet node(UnaryOperator<FreshetBuilder> options) {
    var real = new SystemEnvironment();
    Environment environment =
        proxy(
            Environment.class,
            (method, args) -> {
              if (method.getName().equals("schedule") && (Long) args[1] < SECONDS.toNanos(1)) {
                args[0] = counted((Runnable) args[0]);
              }
              sleeps.addAndGet(method.getName().equals("sleep") ? 1 : 0);
              return method.getName().equals("nanoTime") ? nanoTime() : method.invoke(real, args);
            });
    FreshetBuilder builder =
        Freshet.builder()
            .store(proxy(Store.class, this::step))
            .environment(environment)
            .timeout(Duration.ofMillis(100))
            .listener(events::add);
    Freshet node = options.apply(builder).build();
    nodes.add(node);
    return node;
  }

  private Runnable counted(Runnable chore) {
    briefChores.incrementAndGet();
    return () -> {
      try {
        chore.run();
      } finally {
        briefChores.decrementAndGet();
      }
    };
  }

  Object step(Method method, Object[] args) throws ReflectiveOperationException {
    String name = method.getName();
    if (args == null && (name.equals("isShared") || name.equals("close"))) {
      return true;
    }
    if (args != null && !List.of("copyFor", "carry", "note").contains(name)) {
      steps.add(name);
      if (storeIsDown) {
        throw new StoreException(StoreException.Kind.UNAVAILABLE, "down", null);
      }
    }
    return method.invoke(store, args);
  }

  static CacheBuilder<Long, String> names(Freshet node) {
    return node.cache("name", Long.class, String.class);
  }

  <E extends Event> List<E> events(Class<E> kind) {
    return events.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  static void eventually(Callable<Boolean> condition) {
    Awaitility.await().pollInterval(Duration.ofMillis(2)).until(condition);
  }

  static <T> Future<T> inBackground(Callable<T> task) {
    var future = new FutureTask<>(task);
    new Thread(future).start();
    return future;
  }

  /** Starts the task, and returns once it is blocked or done. */
  static <T> Future<T> untilBlocked(Callable<T> task) {
    var future = new FutureTask<>(task);
    var thread = new Thread(future);
    thread.start();
    eventually(() -> future.isDone() || thread.getState() == Thread.State.TIMED_WAITING);
    return future;
  }

  /** Holds a loader between reading its row and returning it. */
  static final class Gate {
    private final CountDownLatch reached = new CountDownLatch(1);
    private final CountDownLatch opened = new CountDownLatch(1);

    <T> T pass(T value) throws InterruptedException {
      reached.countDown();
      assertThat(opened.await(20, SECONDS)).isTrue();
      return value;
    }

    void awaitReached() throws InterruptedException {
      assertThat(reached.await(20, SECONDS)).isTrue();
    }

    void open() {
      opened.countDown();
    }
  }

  interface Handler {
    Object handle(Method method, Object[] args) throws Exception;
  }

  static <T> T proxy(Class<T> type, Handler handler) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, args) -> {
              try {
                return handler.handle(method, args);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
