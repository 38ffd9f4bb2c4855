package dev.freshet.spring.internal.cache;

import dev.freshet.Cache;
import dev.freshet.Integration;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.transaction.View;
import dev.freshet.internal.transaction.Witness;
import dev.freshet.internal.value.ValueFormat;
import dev.freshet.spring.internal.persistence.SpringTransactions;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** The values of one declared type under a name, and the rules for when they may be used. */
public final class TypedCache {
  /** What a lookup returns when it has found nothing, since null is a value. */
  public static final Object MISS = Reader.MISS;

  private final Entries entries;
  private final Platform platform;
  private final Class<?> rawType;

  /** Null if no value of the type can be cached. */
  private final @Nullable Cache<Object, Object> cache;

  /** Why the cache is bypassed inside a persistence context, if values can hold entities. */
  private final @Nullable String entityWarning;

  TypedCache(Entries entries, @Nullable Cache<Object, Object> cache, Type type) {
    this.entries = entries;
    this.platform = entries.platform;
    this.rawType = ClassUtils.resolvePrimitiveIfNecessary(ResolvableType.forType(type).toClass());
    this.cache = cache;
    this.entityWarning =
        ValueFormat.classesIn(type).stream()
            .filter(platform.orm()::isEntity)
            .findFirst()
            .map(TypedCache::entityWarning)
            .orElse(null);
  }

  private static String entityWarning(Class<?> entity) {
    return entity.getName()
        + " is a JPA entity, and the caller is in a transaction or an open-in-view request. There"
        + " the method returns a managed entity, whose changes are saved, and a cache could only"
        + " return a detached copy. Return a record of the data to have it cached everywhere.";
  }

  boolean canHold(@Nullable Object value) {
    return value == null || rawType.isInstance(value);
  }

  private @Nullable Cache<Object, Object> usable() {
    if (entityWarning != null && platform.orm().outlivesCalls()) {
      entries.warnOnce(entityWarning);
      return null;
    }
    return cache;
  }

  /** The value if it is in process memory, or else {@link #MISS}. Never blocks. */
  public @Nullable Object nearHit(Object key) {
    Cache<Object, Object> usable = usable();
    try {
      return usable == null ? MISS : Integration.reader(usable).nearHit(key, null);
    } catch (IllegalArgumentException e) {
      return MISS; // The key has no stable text, which the rest of the read reports.
    }
  }

  /** The value if it is in either tier, or else {@link #MISS}. */
  @Nullable Object peek(Object key) {
    Cache<Object, Object> usable = usable();
    return usable == null || !entries.accepts(key)
        ? MISS
        : Integration.reader(usable).byHand().peek(key);
  }

  /** Reads through the cache, keeping a loaded value only if it passes the test. */
  public @Nullable Object get(
      Object key, Supplier<@Nullable Object> method, Predicate<@Nullable Object> keep) {
    Cache<Object, Object> usable = usable();
    if (usable == null || !entries.accepts(key)) {
      entries.anchor(List.of(key));
      return method.get();
    } else if (entries.isLoading(key)) {
      return method.get(); // Two layers cache one key, and the outer one has the lease.
    }
    return inView(
        view ->
            usable.get(
                key,
                unused -> {
                  Object value = load(view, method);
                  if ((value == null && !platform.cachesNull()) || !keep.test(value)) {
                    platform.freshet().doNotCache();
                  }
                  return value;
                }));
  }

  /** Reads many keys through the cache, with one call of the method for those that it lacks. */
  public Map<?, ?> getAll(Collection<Object> keys, Function<Collection<Object>, Map<?, ?>> method) {
    Cache<Object, Object> usable = usable();
    if (usable == null
        || !keys.stream().allMatch(key -> key != null && entries.accepts(key))
        || keys.stream().anyMatch(entries::isLoading)) {
      entries.anchor(keys);
      return method.apply(keys);
    }
    return inView(
        view ->
            usable.getAll(
                keys,
                missing -> {
                  // The method for one id may throw for an absent row, rather than return null.
                  platform.hooks().doNotCacheAbsence();
                  return load(view, () -> method.apply(missing));
                }));
  }

  private <T extends @Nullable Object> T inView(Function<@Nullable View, T> read) {
    View view = platform.orm().oldestView();
    return view == null ? read.apply(null) : platform.hooks().within(view, () -> read.apply(view));
  }

  private <T extends @Nullable Object> T load(@Nullable View view, Supplier<T> method) {
    if (view != null && platform.orm().mayHoldChanges()) {
      platform.freshet().doNotCache();
    }
    T value = platform.observe("freshet.load", entries.name, method);
    if (SpringTransactions.isActive() && !platform.hooks().isInWatchedTransaction()) {
      entries.warnOnce(
          "a value was loaded in a transaction that is not on a wrapped DataSource, so it may be"
              + " uncommitted or old. Call the method outside the transaction to have it cached.");
      platform.freshet().doNotCache();
    }
    if (platform.hooks().loadHasDependencies()) {
      entries.noteDependencies();
    }
    return value;
  }

  /** Stores a value that this thread has written, if it is certain to be the newest. */
  public void offer(Object key, @Nullable Object value, Witness witness) {
    Cache<Object, Object> usable = usable();
    if (usable != null && !entries.hasDependencies() && entries.accepts(key)) {
      Integration.reader(usable).byHand().offer(key, value, witness);
    }
  }
}
