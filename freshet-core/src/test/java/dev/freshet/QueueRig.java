package dev.freshet;

import dev.freshet.behind.QueueOptions;
import dev.freshet.internal.journal.LocalQueues;
import dev.freshet.spi.Queues;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import dev.freshet.spi.WriteQueue;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/** Nodes that also share queues, whose steps a test can tamper with. */
abstract class QueueRig extends Rig {
  /** Stands between a node and one step of a queue. */
  interface Tamper {
    Object run(Callable<Object> step) throws Exception;
  }

  /** Runs before each change of {@link #rows}. */
  interface Trigger {
    void fire(Map<Long, String> batch) throws Exception;
  }

  public interface StoreWithQueues extends Store, Queues {}

  private record Planned(String step, Tamper tamper) {}

  private final AtomicLong queueSkipped = new AtomicLong();
  private final AtomicReference<Planned> planned = new AtomicReference<>();
  final LocalQueues queues = LocalQueues.inMemory(() -> System.nanoTime() + queueSkipped.get());
  final List<Map<Long, String>> batches = new CopyOnWriteArrayList<>();
  volatile Trigger trigger = batch -> {};

  final Writer<Long, String> writer =
      new Writer<>() {
        @Override
        public void put(Long id, String name) throws Exception {
          putAll(Map.of(id, name));
        }

        @Override
        public void putAll(Map<Long, String> batch) throws Exception {
          trigger.fire(batch);
          rows.putAll(batch);
          batches.add(Map.copyOf(batch));
        }

        @Override
        public void remove(Long id) {
          rows.remove(id);
        }

        @Override
        public void removeAll(Collection<Long> ids) {
          rows.keySet().removeAll(ids);
        }
      };

  /** Options under which nothing is flushed by age. */
  static QueueOptions patient() {
    return new QueueOptions().maxDelay(Duration.ofHours(1)).flushTimeout(Duration.ofSeconds(10));
  }

  /** Moves the nodes' clocks and the queues'. */
  void pass(Duration time) {
    skip(time);
    queueSkipped.addAndGet(time.toNanos());
  }

  void tamperOnce(String step, Tamper tamper) {
    planned.set(new Planned(step, tamper));
  }

  static StoreException lostConnection() {
    return new StoreException(StoreException.Kind.TRANSIENT, "lost", null);
  }

  Freshet queueNode() {
    return node(options -> options.store(proxy(StoreWithQueues.class, this::storeStep)));
  }

  /** A node that has queues of its own, as with another journal or another Redis. */
  Freshet nodeWithOwnQueues() {
    var own = LocalQueues.inMemory(System::nanoTime);
    Handler steps =
        (method, args) ->
            method.getName().equals("queue") ? method.invoke(own, args) : step(method, args);
    return node(options -> options.store(proxy(StoreWithQueues.class, steps)));
  }

  Cache<Long, String> behind(QueueOptions options) {
    return names(queueNode()).writeBehind(writer, options).build(this::load);
  }

  private Object storeStep(Method method, Object[] args) throws Exception {
    if (method.getName().equals("queue")) {
      Object queue = method.invoke(queues, args);
      return proxy(WriteQueue.class, (step, stepArgs) -> queueStep(queue, step, stepArgs));
    }
    return step(method, args);
  }

  private Object queueStep(Object queue, Method method, Object[] args) throws Exception {
    if (storeIsDown) {
      throw new StoreException(StoreException.Kind.UNAVAILABLE, "down", null);
    }
    Planned plan = planned.get();
    return plan != null && plan.step().equals(method.getName()) && planned.compareAndSet(plan, null)
        ? plan.tamper().run(() -> method.invoke(queue, args))
        : method.invoke(queue, args);
  }
}
