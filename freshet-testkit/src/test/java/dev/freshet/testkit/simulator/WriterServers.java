package dev.freshet.testkit.simulator;

import dev.freshet.internal.journal.LocalQueues;
import dev.freshet.spi.Key;
import dev.freshet.spi.Queues;
import dev.freshet.spi.Store;
import dev.freshet.spi.StoreException;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.Change;
import dev.freshet.spi.WriteQueue.Receipt;
import dev.freshet.spi.WriteQueue.Verdict;
import dev.freshet.testkit.schedule.Choices;
import dev.freshet.testkit.schedule.Host;
import dev.freshet.testkit.schedule.Route;
import dev.freshet.testkit.schedule.RoutedStore;
import dev.freshet.testkit.schedule.Scheduler;
import dev.freshet.testkit.schedule.SharedStore;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** A store with queues, whose steps may be lost, lose their answers, or run late. */
final class WriterServers implements Route {
  private static final List<StoreException.Kind> PASSING_OR_NOT =
      List.of(StoreException.Kind.TRANSIENT, StoreException.Kind.UNAVAILABLE);

  final SharedStore store;
  final Host network;
  double faultOdds;

  private final Scheduler scheduler;
  private final Choices choices;
  private final LocalQueues queues;

  /** Whether an enqueue also invalidates, as outside a Cluster. */
  private final boolean inOneStep;

  WriterServers(Scheduler scheduler, boolean inOneStep) {
    this.scheduler = scheduler;
    this.choices = scheduler.choices();
    this.store = new SharedStore(scheduler);
    this.queues = LocalQueues.inMemory(scheduler::now);
    this.network = scheduler.newHost("network");
    this.inOneStep = inOneStep;
  }

  /** Picks one of these times, and returns it in nanoseconds. */
  long millis(long... choice) {
    return Duration.ofMillis(choice[choices.pick(choice.length)]).toNanos();
  }

  Store connect() {
    return new Connected();
  }

  @Override
  public <T> T send(Step<T> step) {
    return send(() -> step.action().apply(store.contents()));
  }

  @SuppressWarnings("ReturnValueIgnored") // Nobody hears the answer of a step that failed.
  private <T> T send(Supplier<T> step) {
    scheduler.point();
    if (faultOdds > 0 && choices.deviates(Choices.Deviation.FAULT, faultOdds)) {
      int fault = choices.pick(3);
      Runnable unheard = step::get;
      if (fault == 1) {
        unheard.run();
      } else if (fault == 2) {
        network.startAfter(millis(1, 100, 700, 1_500), "late step", unheard);
      }
      throw new StoreException(choices.pick(PASSING_OR_NOT), "Simulated.", null);
    }
    T answer = step.get();
    scheduler.point();
    return answer;
  }

  private Object run(WriteQueue queue, Method method, Object[] args) {
    try {
      Object answer = method.invoke(queue, args);
      if (answer instanceof Receipt receipt
          && receipt.admission() == WriteQueue.Admission.QUEUED
          && (Boolean) args[3]) {
        List<Key> entries = ((List<?>) args[0]).stream().map(c -> ((Change) c).entry()).toList();
        Store.Closed closed = store.contents().close(entries, 1);
        return new Receipt(receipt.admission(), receipt.now(), receipt.waiting(), closed.log());
      }
      if (method.getName().equals("settle") && (Boolean) args[2]) {
        List<Key> written =
            ((List<?>) args[1])
                .stream()
                    .map(Verdict.class::cast)
                    .filter(verdict -> verdict.fate() == WriteQueue.Fate.WRITTEN)
                    .map(Verdict::entry)
                    .toList();
        return store.contents().close(written, 1).log();
      }
      return answer;
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("A step of the queue failed", e);
    }
  }

  private final class Connected extends RoutedStore implements Queues {
    Connected() {
      super(WriterServers.this);
    }

    @Override
    public WriteQueue queue(String name, Confirmation confirmation) {
      WriteQueue queue = queues.queue(name, confirmation);
      return (WriteQueue)
          Proxy.newProxyInstance(
              WriteQueue.class.getClassLoader(),
              new Class<?>[] {WriteQueue.class},
              (self, method, args) ->
                  method.getName().equals("invalidates")
                      ? inOneStep
                      : WriterServers.this.send(() -> run(queue, method, args)));
    }

    @Override
    public List<String> queueNames() {
      return queues.queueNames();
    }
  }
}
