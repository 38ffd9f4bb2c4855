package dev.freshet.spring.internal.advice;

import dev.freshet.Integration;
import dev.freshet.internal.node.Keys;
import dev.freshet.internal.transaction.Witness;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.spi.Key;
import dev.freshet.spring.internal.cache.Entries;
import dev.freshet.spring.internal.cache.Platform;
import dev.freshet.spring.internal.persistence.SpringTransactions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CachePutOperation;

/**
 * The evictions and puts of one call. Spring works them out after the method, which is too late for
 * a mark. So whatever can be known is opened before the method, and all is worked out again after
 * it, inside its transaction if it has one.
 */
final class Change {
  private final Plan plan;
  private final Call call;
  private final SpringTransactions transactions;

  /** By name, since the method may change the object that a key was made from. */
  private Targets opened = Targets.NONE;

  /** The steps whose expressions could not be evaluated before the method. */
  private final Set<Step> unguessed = new HashSet<>();

  private boolean mayStore;
  private boolean joinedTransaction;
  private boolean settled;

  Change(Plan plan, Call call) {
    this.plan = plan;
    this.call = call;
    this.transactions = plan.platform.transactions();
  }

  /** Runs the method as a write, and stores what it puts if that is safe. */
  @Nullable Object around(Supplier<@Nullable Object> method) {
    Platform platform = plan.platform;
    mayStore =
        plan.writes.stream().anyMatch(step -> step.operation instanceof CachePutOperation)
            && !SpringTransactions.isActive()
            && platform.orm().oldestView() == null;
    if (!mayStore) {
      return write(guess(this::applies), method);
    }
    Witness witness = platform.hooks().witness();
    Object value = witness.watch(() -> write(guess(this::applies), method));
    if (value != null) {
      offer(value, witness);
    }
    return value;
  }

  /** For a method that is also cached. Its evictions happen even on a hit, as in Spring. */
  @Nullable Object aroundRead(
      Function<Supplier<@Nullable Object>, @Nullable Object> read,
      Supplier<@Nullable Object> method) {
    transactions.invalidate(guess(step -> isBeforeInvocation(step) && applies(step)));
    Object value =
        read.apply(() -> write(guess(step -> !isBeforeInvocation(step) && applies(step)), method));
    if (!settled) {
      settle(value);
    }
    return value;
  }

  /**
   * What to open around a method whose commit comes later, and so before any condition is known.
   */
  Targets beforeFuture() {
    opened = guess(step -> isUndecided(step) || applies(step));
    return opened;
  }

  private @Nullable Object write(Targets targets, Supplier<@Nullable Object> method) {
    opened = targets;
    joinedTransaction = SpringTransactions.isActive();
    if (plan.shape.kind() == Shape.Kind.PLAIN || plan.shape.kind() == Shape.Kind.OPTIONAL) {
      InnerAdvice.install(call.invocation(), this::insideTransaction);
    }
    Supplier<@Nullable Object> action =
        () -> {
          Object value = method.get();
          if (!settled) {
            settle(value);
          }
          return value;
        };
    String caches = String.join(",", plan.writes.get(0).operation.getCacheNames());
    return plan.platform.observe(
        "freshet.write", caches, () -> transactions.write(targets, action));
  }

  private @Nullable Object insideTransaction(Supplier<@Nullable Object> method) {
    // The caller's transaction is suspended, and the keys must not wait for it to end.
    Targets apart = joinedTransaction && !transactions.isStandingBy() ? opened : Targets.NONE;
    // With no transaction to wait for, a condition on the result is decided after the commit.
    boolean active = SpringTransactions.isActive();
    Targets undecided =
        active || !transactions.watchesDatabase() ? Targets.NONE : guess(Change::isUndecided);
    opened = Targets.union(List.of(opened, undecided));
    List<Key> unknown = wideTagsOfUnknownKeys();
    if (mayStore || !unknown.isEmpty()) {
      // Now, so that a rollback or a separate commit is noticed, whatever the transaction is on.
      transactions.standBy();
    }
    Supplier<@Nullable Object> action =
        () -> {
          Object returned = transactions.write(Targets.union(List.of(undecided, apart)), method);
          settle(plan.valueOf(returned));
          return returned;
        };
    try {
      return plan.platform.hooks().writeUnknown(unknown, action);
    } catch (Throwable e) {
      if (active) {
        // A checked exception commits, and so may a caller that catches any other.
        transactions.invalidateIfCommitted(
            Targets.union(
                List.of(Targets.of(unknown, WriteRule.STRICT), guess(Change::isUndecided))));
      }
      throw e;
    }
  }

  /** Covers the keys that only the method's return can tell. */
  private List<Key> wideTagsOfUnknownKeys() {
    Set<Key> tags = new LinkedHashSet<>();
    for (Step step : plan.writes) {
      if (isBeforeInvocation(step) || !(step.keyNeedsResult || unguessed.contains(step))) {
        continue;
      }
      try {
        if (!isUndecided(step) && !applies(step)) {
          continue;
        }
      } catch (RuntimeException e) {
        // The condition rests on what the method fills in, so it may yet hold.
      }
      if (step.is(Operations.Kind.EVICT_TAG)) {
        tags.add(Keys.ALL_TAGS);
      } else {
        step.caches(call).forEach(cache -> tags.add(cache.wideTag()));
      }
    }
    return List.copyOf(tags);
  }

  /** Invalidates whatever the method has turned out to change besides what was opened. */
  void settle(@Nullable Object value) {
    settled = true;
    List<Targets> parts = new ArrayList<>();
    for (Step step : plan.writes) {
      Object result = resultFor(step, value);
      if (!isBeforeInvocation(step) && step.applies(call, result) && hasKey(step, result)) {
        parts.addAll(targets(step, result));
      }
    }
    transactions.invalidate(Targets.union(parts).without(opened));
  }

  /** Spring shows an eviction the Optional itself, and a put what is in it. */
  private @Nullable Object resultFor(Step step, @Nullable Object value) {
    return plan.shape.kind() == Shape.Kind.OPTIONAL && step.operation instanceof CacheEvictOperation
        ? Optional.ofNullable(value)
        : value;
  }

  /** A put that {@code unless} vetoes still evicts, if it has a key: the row may have changed. */
  private boolean hasKey(Step step, @Nullable Object result) {
    return result != null || !step.keyNeedsResult || step.keeps(call, null);
  }

  private void offer(Object value, Witness witness) {
    for (Step step : plan.writes) {
      if (step.operation instanceof CachePutOperation
          && step.applies(call, value)
          && step.keeps(call, value)) {
        Object key = step.key(call, value);
        for (Entries entries : step.caches(call)) {
          if (!isEvicted(entries.targets(key), value)) {
            entries.typed(plan.shape.valueType()).offer(key, value, witness);
          }
        }
      }
    }
  }

  /** Spring evicts after it puts. */
  private boolean isEvicted(Targets put, Object value) {
    return plan.writes.stream()
        .filter(step -> step.operation instanceof CacheEvictOperation && !isBeforeInvocation(step))
        .filter(step -> step.applies(call, resultFor(step, value)))
        .flatMap(step -> targets(step, resultFor(step, value)).stream())
        .anyMatch(evicted -> put.without(evicted).isEmpty());
  }

  private boolean applies(Step step) {
    return !isUndecided(step) && step.applies(call, null);
  }

  private static boolean isUndecided(Step step) {
    return step.conditionNeedsResult && !isBeforeInvocation(step);
  }

  private Targets guess(Predicate<Step> chosen) {
    List<Targets> parts = new ArrayList<>();
    for (Step step : plan.writes) {
      try {
        if ((isBeforeInvocation(step) || !step.keyNeedsResult) && chosen.test(step)) {
          parts.addAll(targets(step, null));
        }
      } catch (RuntimeException e) {
        // It may rest on what the method fills in, such as a new id. If not, it fails again later.
        if (isBeforeInvocation(step)) {
          throw e;
        }
        unguessed.add(step);
      }
    }
    return Targets.union(parts);
  }

  private List<Targets> targets(Step step, @Nullable Object result) {
    if (step.is(Operations.Kind.EVICT_TAG)) {
      return List.of(Integration.tags(step.tags(call, result)));
    } else if (step.operation instanceof CacheEvictOperation evict && evict.isCacheWide()) {
      return step.caches(call).stream().map(Entries::everything).toList();
    }
    Object key = step.key(call, result);
    return step.caches(call).stream().map(cache -> cache.targets(key)).toList();
  }

  private static boolean isBeforeInvocation(Step step) {
    return step.operation instanceof CacheEvictOperation evict && evict.isBeforeInvocation();
  }
}
