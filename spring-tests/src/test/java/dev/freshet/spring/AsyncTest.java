package dev.freshet.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Freshet;
import dev.freshet.spring.Rows.Item;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class AsyncTest extends TwoInstances<AsyncTest.Service> {
  AsyncTest() {
    super(Service.class);
  }

  static class Service {
    @Cacheable("item")
    public CompletableFuture<Item> future(long id) {
      return CompletableFuture.supplyAsync(() -> ROWS.find(id));
    }

    @Cacheable(cacheNames = "item", sync = true)
    public Mono<Item> mono(long id) {
      return Mono.fromCallable(() -> ROWS.find(id)).subscribeOn(Schedulers.boundedElastic());
    }

    @Cacheable("all")
    public Flux<Item> flux() {
      return Flux.just(1L, 2L).map(ROWS::find);
    }

    @Cacheable("context")
    public Mono<String> fromContext() {
      return Mono.deferContextual(context -> Mono.just(context.get("user")));
    }

    @Cacheable(cacheNames = "outer", key = "#id")
    public Mono<String> outer(long id, Service inner) {
      return inner.mono(id).map(Item::name);
    }

    @CacheEvict(cacheNames = "item", key = "#id")
    public CompletableFuture<Void> evictAround(long id, CompletableFuture<Void> write) {
      return write;
    }

    @CacheEvict(cacheNames = "item", key = "#id")
    public Mono<Item> save(long id, String name) {
      return Mono.fromCallable(() -> ROWS.save(id, name));
    }

    @CacheEvict(cacheNames = "item", key = "#id")
    public Mono<Void> stage(long id) {
      return Mono.empty();
    }

    @CacheEvict(cacheNames = "item", key = "#id", condition = "#result")
    public CompletableFuture<Boolean> evictIfChanged(long id, CompletableFuture<Boolean> write) {
      return write;
    }

    @CachePut(cacheNames = "item", key = "#result.id")
    public Mono<Item> put(long id, String name) {
      return Mono.fromCallable(() -> ROWS.save(id, name));
    }
  }

  @Test
  void valuesAreCachedAndShared() {
    assertThat(here.future(1).join()).isEqualTo(there.mono(1).block());
    assertThat(here.flux().collectList().block())
        .isEqualTo(there.flux().collectList().block())
        .hasSize(2);
    assertThat(here.mono(9).blockOptional()).isEmpty();
    assertThat(there.future(9).join()).isNull();
    assertThat(reads()).isEqualTo(4);
  }

  @Test
  void callerDoesNotWaitAndAnOvertakenLoadIsNotStored() {
    var read = new CompletableFuture<Void>();
    var release = new CompletableFuture<Void>();
    ROWS.duringNextRead(
        () -> {
          read.complete(null);
          release.join();
        });
    CompletableFuture<Item> slow = here.future(1);
    read.join();
    there.save(1, "new").block();
    assertThat(slow).isNotDone();
    release.complete(null);

    assertThat(slow.join().name()).isEqualTo("old");
    assertThat(here.future(1).join().name()).isEqualTo("new");
  }

  @Test
  void failureReachesTheCallerAndIsNotCached() {
    ROWS.duringNextRead(
        () -> {
          throw new IllegalStateException("down");
        });
    assertThatThrownBy(() -> here.mono(1).block())
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("down");
    assertThat(there.mono(1).block().name()).isEqualTo("old");
  }

  @Test
  void entryIsMarkedUntilTheWritesFutureCompletes() {
    there.future(1).join();
    var write = new CompletableFuture<Void>();
    CompletableFuture<Void> evicting = here.evictAround(1, write);
    // Any write that returns has let the other instance see the mark.
    here.save(2, "wait").block();
    assertThat(there.future(1).join().name()).isEqualTo("old");
    ROWS.save(1, "new");
    assertThat(there.future(1).join().name()).isEqualTo("new");
    assertThat(evicting).isNotDone();
    write.complete(null);
    evicting.join();
    assertThat(there.future(1).join().name()).isEqualTo("new");
  }

  @Test
  void futureThatFailsAfterItsCommitEvictsWhateverItsCondition() {
    ROWS.save(7, "old");
    there.future(7).join();
    var write = new CompletableFuture<Boolean>();
    CompletableFuture<Boolean> evicting = here.evictIfChanged(7, write);
    ROWS.save(7, "new");
    write.completeExceptionally(new IllegalStateException("no mail"));
    assertThatThrownBy(evicting::join).hasRootCauseMessage("no mail");
    assertThat(there.future(7).join().name()).isEqualTo("new");
  }

  @Test
  void eventLoopIsNotBlockedByASilentStore() {
    var loopIsFree = new CompletableFuture<Void>();
    var results = new CompletableFuture<Object>();
    var loop = Schedulers.newSingle("loop");
    Apps.REDIS.pause();
    try {
      loop.schedule(() -> Mono.zip(here.mono(1), here.save(2, "new")).subscribe(results::complete));
      loop.schedule(() -> loopIsFree.complete(null));
      loopIsFree.join();
      assertThat(results).isNotDone();
    } finally {
      Apps.REDIS.resume();
    }
    results.join();
    loop.dispose();
    assertThat(bean(0, Freshet.class).stats().outages()).isZero();
  }

  @Test
  void subscribersContextReachesTheMethod() {
    assertThat(here.fromContext().contextWrite(context -> context.put("user", "ann")).block())
        .isEqualTo("ann");
  }

  @Test
  void innerPublisherIsADependencyAndAPutReplacesIt() {
    assertThat(here.outer(1, here).block()).isEqualTo(there.outer(1, null).block());
    there.put(1, "new").block();
    assertThat(here.outer(1, here).block()).isEqualTo("new");
  }

  @Test
  void evictionStaysOpenUntilAReactiveTransactionCommits() {
    Runnable commit =
        () -> {
          there.future(1).join();
          ROWS.save(1, "new");
        };
    TransactionalOperator.create(new Committer(commit)).transactional(here.stage(1)).block();
    assertThat(there.future(1).join().name()).isEqualTo("new");
  }

  @Test
  void reactiveCommitThatFailsMayStillLand() {
    ROWS.save(8, "old");
    Runnable timeout =
        () -> {
          throw new IllegalStateException("timed out");
        };
    Mono<Void> write =
        TransactionalOperator.create(new Committer(timeout)).transactional(here.stage(8));
    assertThatThrownBy(write::block).hasMessage("timed out");
    assertThat(there.future(8).join().name()).isEqualTo("old");
    ROWS.save(8, "late");
    assertThat(there.future(8).join().name()).isEqualTo("late");
  }

  private static final class Committer extends AbstractReactiveTransactionManager {
    private final transient Runnable commit;

    Committer(Runnable commit) {
      this.commit = commit;
    }

    @Override
    protected Object doGetTransaction(TransactionSynchronizationManager manager) {
      return this;
    }

    @Override
    protected Mono<Void> doBegin(
        TransactionSynchronizationManager manager,
        Object transaction,
        TransactionDefinition definition) {
      return Mono.empty();
    }

    @Override
    protected Mono<Void> doCommit(
        TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
      return Mono.fromRunnable(commit);
    }

    @Override
    protected Mono<Void> doRollback(
        TransactionSynchronizationManager manager, GenericReactiveTransaction status) {
      return Mono.empty();
    }
  }
}
