package dev.freshet.spring.internal.cache;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.CacheBuilder;
import dev.freshet.Integration;
import dev.freshet.internal.read.Failures;
import dev.freshet.internal.transaction.View;
import dev.freshet.internal.transaction.Witness;
import dev.freshet.spring.internal.persistence.SpringTransactions;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ClassUtils;

/**
 * Spring's programmatic cache. Annotated methods do not come through here, but go to its {@link
 * Entries}.
 *
 * <p>A put has no lease, and nothing says how old its value is. So it is always a write, and its
 * value is stored only if nobody else has written the key since this thread missed it. With no such
 * miss, it is stored only in a cache that nothing loads, where the put itself is the newest truth,
 * unless this thread has just committed a write and somebody has written the key since.
 */
public final class NamedCache implements Cache {
  /** A miss older than this belongs to an earlier job of the thread. */
  private static final Duration LONGEST_LOAD = Duration.ofSeconds(30);

  private static final int MAX_MISSES = 10_000;

  private record Asked(Thread thread, List<Object> key) {
    static Asked now(Object key) {
      return new Asked(
          Thread.currentThread(),
          key instanceof Object[] parts ? Arrays.asList(parts) : List.of(key));
    }
  }

  /** What each thread has missed lately, and may be about to put. */
  private final Map<Asked, Witness> misses =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumSize(MAX_MISSES)
          .expireAfterWrite(LONGEST_LOAD)
          .<Asked, Witness>build()
          .asMap();

  private final Entries entries;
  private final Platform platform;

  NamedCache(String name, Platform platform, Consumer<CacheBuilder<?, ?>> options) {
    this.entries = new Entries(name, platform, options);
    this.platform = platform;
  }

  public Entries entries() {
    return entries;
  }

  @Override
  public String getName() {
    return entries.name;
  }

  @Override
  public Object getNativeCache() {
    return platform.freshet();
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    Object value = lookUp(Keys.of(key));
    if (value != TypedCache.MISS) {
      return new SimpleValueWrapper(value);
    }
    misses.put(Asked.now(Keys.of(key)), witness());
    return null;
  }

  @Override
  @SuppressWarnings("unchecked") // With no type, the caller takes what there is.
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    if (type != null && !type.isInterface() && type != Object.class) {
      entries.typed(type); // Another node may have stored a type that this one has not met.
    }
    ValueWrapper found = get(key);
    Object value = found == null ? null : found.get();
    if (type != null && value != null && !ClassUtils.isAssignableValue(type, value)) {
      throw new IllegalStateException(
          "Cache '%s' holds a %s under this key, not a %s."
              .formatted(getName(), value.getClass().getName(), type.getName()));
    }
    return (T) value;
  }

  @Override
  @SuppressWarnings("unchecked") // As in every Spring cache, the caller knows what its key holds.
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    entries.noteLoader();
    Supplier<@Nullable Object> load =
        () -> {
          try {
            return loader.call();
          } catch (Exception e) {
            throw new ValueRetrievalException(key, loader, e);
          }
        };
    if (entries.types().size() == 1) {
      TypedCache only = entries.types().iterator().next();
      return (T) only.get(Keys.of(key), load, value -> only.canHold(value) || learn(value));
    }
    ValueWrapper found = get(key);
    if (found != null) {
      return (T) found.get();
    }
    Object value = entries.trace(Keys.of(key), load);
    put(key, value);
    return (T) value;
  }

  /** Returns false: the value is for another type's cache, which the next call will use. */
  private boolean learn(@Nullable Object value) {
    entries.typed(RuntimeTypes.of(value));
    return false;
  }

  @Override
  public CompletableFuture<?> retrieve(Object key) {
    var result = new CompletableFuture<@Nullable ValueWrapper>();
    inBackground(
        result,
        () -> {
          Object value = lookUp(Keys.of(key));
          return value == TypedCache.MISS ? null : new SimpleValueWrapper(value);
        });
    return result;
  }

  @Override
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    var result = new CompletableFuture<T>();
    inBackground(
        result, () -> get(key, () -> loader.get().get(LONGEST_LOAD.toSeconds(), TimeUnit.SECONDS)));
    return result.exceptionallyCompose(
        failure ->
            CompletableFuture.failedFuture(
                failure instanceof ValueRetrievalException
                        && failure.getCause() instanceof ExecutionException loading
                    ? loading.getCause()
                    : failure));
  }

  private <T extends @Nullable Object> void inBackground(
      CompletableFuture<T> result, Supplier<@Nullable T> read) {
    if (platform.hooks().canChangeThread()) {
      platform.offloadOrRun(() -> Failures.complete(result, read));
    } else {
      Failures.complete(result, read);
    }
  }

  private @Nullable Object lookUp(Object key) {
    for (TypedCache typed : entries.types()) {
      Object value = typed.peek(key);
      if (value != TypedCache.MISS) {
        return value;
      }
    }
    return TypedCache.MISS;
  }

  @Override
  public void put(Object springKey, @Nullable Object value) {
    Object key = Keys.of(springKey);
    Witness afterMiss = misses.remove(Asked.now(key));
    if ((afterMiss == null && entries.hasLoaders()) || (value == null && !platform.cachesNull())) {
      evict(key);
      return;
    }
    Witness witness = afterMiss != null ? afterMiss : witness();
    boolean admitted = afterMiss != null || entries.admitsPut(key);
    witness.watch(() -> evictIfPresent(key));
    if (admitted) {
      typeFor(value).offer(key, value, witness);
    }
  }

  /** Its own miss does not count as one: the value was read before it. */
  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    Object present = lookUp(Keys.of(key));
    if (present != TypedCache.MISS) {
      return new SimpleValueWrapper(present);
    }
    put(key, value);
    return null;
  }

  private TypedCache typeFor(@Nullable Object value) {
    Collection<TypedCache> known = entries.types();
    // The runtime type of a list, say, is not the declared one by which a method reads it.
    return entries.hasLoaders() && known.size() == 1 && known.iterator().next().canHold(value)
        ? known.iterator().next()
        : entries.typed(RuntimeTypes.of(value));
  }

  private Witness witness() {
    // The core does not see the snapshot of a transaction that is not on a wrapped DataSource.
    View view = SpringTransactions.isActive() ? View.UNKNOWN : platform.orm().oldestView();
    Integration hooks = platform.hooks();
    return view == null ? hooks.witness() : hooks.within(view, hooks::witness);
  }

  @Override
  public void evict(Object key) {
    platform.transactions().invalidate(entries.targets(Keys.of(key)));
  }

  @Override
  public void clear() {
    if (!entries.hasLoaders()) {
      platform.hooks().expectPuts(); // Or this write could count against the first of them.
    }
    platform.transactions().invalidate(entries.everything());
  }
}
