package dev.freshet.testkit.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  @Test
  void aSearchFindsEveryInterleavingWithinItsBound() {
    assertThat(search(0, SchedulerTest::interleave)).containsOnlyKeys("aabb", "bbaa");
    assertThat(search(1, SchedulerTest::interleave))
        .containsOnlyKeys("aabb", "bbaa", "abba", "baab");
    assertThat(search(2, SchedulerTest::interleave)).hasSize(6);
  }

  @Test
  void answersReplayTheirRun() {
    search(2, SchedulerTest::interleave)
        .forEach(
            (order, answers) ->
                assertThat(Scheduler.run(Choices.replaying(answers), SchedulerTest::interleave))
                    .isEqualTo(order));
  }

  @Test
  void aSeedAlwaysGivesTheSameRun() {
    Set<String> orders = new HashSet<>();
    for (long seed = 0; seed < 200; seed++) {
      String order = Scheduler.run(Choices.seeded(seed), SchedulerTest::interleave);
      assertThat(Scheduler.run(Choices.seeded(seed), SchedulerTest::interleave)).isEqualTo(order);
      orders.add(order);
    }
    assertThat(orders).hasSizeGreaterThan(3);
  }

  @Test
  void aSearchRefusesRunsThatDoNotRepeat() {
    var options = new AtomicInteger(2);
    assertThatThrownBy(() -> search(0, s -> s.choices().pick(options.getAndIncrement())))
        .hasMessageContaining("different run");
  }

  @Test
  void aPausedHostRunsLateAndAKilledOneNeverAgain() {
    List<String> seen = new ArrayList<>();
    run(
        scheduler -> {
          Host paused = scheduler.newHost("paused");
          Host killed = scheduler.newHost("killed");
          Task late = paused.startAfter(10, "late", () -> seen.add("late at " + scheduler.now()));
          Task dying =
              killed.start(
                  "dying",
                  () -> {
                    try {
                      killed.kill();
                    } finally {
                      scheduler.point();
                      seen.add("cleaned up");
                    }
                  });
          paused.pause(500);
          scheduler.join(late, dying);
        });
    assertThat(seen).containsExactly("late at 500");
  }

  @Test
  void whatATaskThrowsEndsTheRun() {
    assertThatThrownBy(() -> run(s -> s.join(s.start("bad", () -> Integer.parseInt("x")))))
        .isInstanceOf(NumberFormatException.class);
  }

  @Test
  void aRunThatCannotEndIsReported() {
    assertThatThrownBy(() -> run(s -> s.await(() -> false, Scheduler.FOREVER)))
        .isInstanceOf(StuckException.class);
    assertThatThrownBy(
            () ->
                run(
                    scheduler -> {
                      while (true) {
                        scheduler.sleep(1);
                      }
                    }))
        .isInstanceOf(StuckException.class);
  }

  @Test
  void realNodesShareALoadInEveryInterleaving() {
    Function<Scheduler, Integer> twoReaders =
        scheduler -> {
          var store = new SharedStore(scheduler);
          var loads = new AtomicInteger();
          List<Task> readers = new ArrayList<>();
          scheduler.allowPauses(Duration.ofMillis(10));
          for (String name : List.of("A", "B")) {
            Host host = scheduler.newHost(name);
            Cache<Integer, Integer> cache =
                Freshet.builder()
                    .environment(new SimulatedEnvironment(host))
                    .store(store.connect())
                    .build()
                    .cache("n", Integer.class, Integer.class)
                    .build(key -> loads.incrementAndGet());
            readers.add(host.start("read", () -> cache.get(1)));
          }
          scheduler.join(readers.toArray(Task[]::new));
          return loads.get();
        };
    assertThat(search(1, twoReaders)).containsOnlyKeys(1);
  }

  private static String interleave(Scheduler scheduler) {
    var order = new StringBuilder();
    Function<String, Task> twice =
        name ->
            scheduler.start(
                name,
                () -> {
                  order.append(name);
                  scheduler.point();
                  order.append(name);
                });
    scheduler.join(twice.apply("a"), twice.apply("b"));
    return order.toString();
  }

  private static <T> Map<T, List<Integer>> search(int preemptions, Function<Scheduler, T> main) {
    Map<T, List<Integer>> outcomes = new HashMap<>();
    var search = new ExhaustiveChoices(preemptions, 0);
    do {
      outcomes.put(Scheduler.run(search, main), search.answers());
    } while (search.next());
    return outcomes;
  }

  private static void run(Consumer<Scheduler> main) {
    Scheduler.run(
        Choices.seeded(0),
        scheduler -> {
          main.accept(scheduler);
          return true;
        });
  }
}
