package dev.freshet;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.error.OverloadedException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Asynchronous reads that wait at the same time. */
class AsyncTest extends Rig {
  /** Holds each fetch while it is set. */
  private volatile Gate gate;

  @Override
  Object step(Method method, Object[] args) throws ReflectiveOperationException {
    try {
      Gate holding = method.getName().equals("fetch") ? gate : null;
      return holding == null ? super.step(method, args) : holding.pass(super.step(method, args));
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  @Test
  void eachGetsItsOwnValueAndTheyShareSteps() {
    Cache<Long, int[]> cache =
        node()
            .cache("id", Long.class, int[].class)
            .nearSize(0)
            .build(id -> new int[] {id.intValue()});
    LongStream.range(0, 10).forEach(cache::get);
    steps.clear();
    gate = new Gate();

    List<CompletableFuture<int[]>> reads =
        LongStream.range(0, 2_000).mapToObj(i -> cache.getAsync(i % 10)).toList();
    gate.open();

    for (int i = 0; i < reads.size(); i++) {
      assertThat(reads.get(i).join()).containsExactly(i % 10);
    }
    assertThat(reads.stream().map(CompletableFuture::join).distinct()).hasSize(2_000);
    assertThat(steps.stream().filter("fetch"::equals).count()).isLessThan(200);
    assertThat(cache.stats().storeHits()).isEqualTo(2_000);
  }

  @Test
  void aCallbackMayWaitForAnotherRead() throws Exception {
    Cache<Long, String> cache = names(node()).nearSize(0).build(this::load);
    cache.get(1L);
    gate = new Gate();
    List<CompletableFuture<String>> reads =
        LongStream.range(0, 1_000).mapToObj(i -> cache.getAsync(1L)).toList();
    List<CompletableFuture<String>> callbacks = new ArrayList<>();
    for (int i = 0; i < reads.size(); i += 100) {
      CompletableFuture<String> next = reads.get(i + 1);
      callbacks.add(reads.get(i).thenApply(value -> next.join()));
    }
    gate.open();

    for (CompletableFuture<String> callback : callbacks) {
      assertThat(callback.get(20, SECONDS)).isEqualTo("old");
    }
  }

  @Test
  void tooManyAreRefusedAndTheRestGoOn() {
    Cache<Long, String> cache = names(node()).nearSize(0).build(this::load);
    cache.get(1L);
    gate = new Gate();
    List<CompletableFuture<String>> reads =
        LongStream.range(0, 10_000).mapToObj(i -> cache.getAsync(1L)).toList();

    assertThatThrownBy(cache.getAsync(1L)::join).hasCauseInstanceOf(OverloadedException.class);
    gate.open();
    assertThat(reads).allMatch(read -> read.join().equals("old"));
  }

  @Test
  void anApplicationsExecutorGetsEachReadFromItsCaller() {
    List<Runnable> tasks = new ArrayList<>();
    Executor executor = tasks::add;
    Cache<Long, String> cache =
        names(node(options -> options.executor(executor))).build(this::load);

    List<CompletableFuture<String>> reads = List.of(cache.getAsync(1L), cache.getAsync(2L));

    assertThat(tasks).hasSize(2);
    tasks.forEach(Runnable::run);
    assertThat(reads).map(CompletableFuture::join).containsExactly("old", "two");
  }
}
