package dev.freshet.spring.internal.advice;

import static java.util.Objects.requireNonNull;

import dev.freshet.spi.Session.Outcome;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

/** Methods that return a Mono or a Flux: each subscription is one of the {@link Futures}. */
final class Publishers {
  private Publishers() {}

  static @Nullable Object run(Plan plan, Call call) {
    List<Plan.Read> places = plan.reads(call);
    if (places.isEmpty() && plan.writes.isEmpty()) {
      return call.proceed();
    }
    // A method that only writes is called at once, as it would be without a cache.
    Object assembled = places.isEmpty() ? call.proceed() : null;
    Mono<Object> value =
        Mono.deferContextual(
            context -> {
              Futures.Start start =
                  () ->
                      whole(assembled != null ? assembled : call.proceed())
                          .contextWrite(context)
                          .toFuture();
              TransactionSynchronizationManager transaction = transaction(context);
              return places.isEmpty() || transaction != null
                  ? uncached(plan, call, start, transaction)
                  : Mono.fromFuture(Futures.read(plan, call, places, start), true);
            });
    return plan.shape.kind() == Shape.Kind.FLUX
        ? value.flatMapIterable(list -> (List<?>) list)
        : value;
  }

  private static Mono<Object> whole(@Nullable Object publisher) {
    Mono<?> whole =
        publisher instanceof Flux<?> flux
            ? flux.collectList().map(List::copyOf)
            : (Mono<?>)
                requireNonNull(publisher, "A cached method returned null in place of a publisher.");
    return whole.cast(Object.class);
  }

  private static Mono<Object> uncached(
      Plan plan,
      Call call,
      Futures.Start start,
      @Nullable TransactionSynchronizationManager transaction) {
    Futures.AfterCommit afterCommit = Futures.AfterCommit.NOW;
    if (transaction != null && !plan.writes.isEmpty()) {
      var closing = new Closing();
      transaction.registerSynchronization(closing);
      afterCommit = closing::add;
    }
    Futures.AfterCommit chosen = afterCommit;
    var opening = Mono.fromCallable(() -> Futures.uncached(plan, call, start, chosen));
    boolean wouldBlock = !plan.writes.isEmpty() && Schedulers.isInNonBlockingThread();
    return (wouldBlock ? opening.subscribeOn(Schedulers.boundedElastic()) : opening)
        .doOnDiscard(CompletableFuture.class, running -> running.cancel(true))
        .flatMap(Mono::fromFuture);
  }

  /** A reactive transaction's connection is not watched, so nothing is cached inside one. */
  private static @Nullable TransactionSynchronizationManager transaction(ContextView context) {
    return context
        .<TransactionContext>getOrEmpty(TransactionContext.class)
        .map(TransactionSynchronizationManager::new)
        .filter(manager -> manager.isSynchronizationActive() && manager.isActualTransactionActive())
        .orElse(null);
  }

  /** Keeps a write open until the reactive transaction around it has ended. */
  private static final class Closing implements TransactionSynchronization {
    private @Nullable Consumer<Outcome> close;
    private @Nullable Outcome ended;
    private volatile boolean committing;

    void add(Consumer<Outcome> close) {
      Outcome outcome;
      synchronized (this) {
        outcome = ended;
        this.close = close;
      }
      if (outcome != null) {
        close.accept(outcome);
      }
    }

    @Override
    public Mono<Void> beforeCommit(boolean readOnly) {
      committing = true;
      return Mono.empty();
    }

    @Override
    public synchronized Mono<Void> afterCompletion(int status) {
      // A commit that failed may yet land. After a rollback the keys are delivered as usual.
      Outcome outcome =
          committing && status != STATUS_COMMITTED ? Outcome.UNKNOWN : Outcome.COMMITTED;
      ended = outcome;
      Consumer<Outcome> waiting = close;
      return waiting == null
          ? Mono.empty()
          : Mono.<Void>fromRunnable(() -> waiting.accept(outcome))
              .subscribeOn(Schedulers.boundedElastic());
    }
  }
}
