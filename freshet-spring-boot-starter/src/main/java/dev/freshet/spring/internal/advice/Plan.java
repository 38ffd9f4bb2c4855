package dev.freshet.spring.internal.advice;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.spring.internal.cache.Entries;
import dev.freshet.spring.internal.cache.Platform;
import dev.freshet.spring.internal.cache.TypedCache;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.util.ObjectUtils;

/** What the annotations of one method ask for, worked out once. */
final class Plan {
  /** One place where the method's value may be cached. */
  record Read(Step step, TypedCache cache, Object key) {}

  final Platform platform;
  final Shape shape;

  /** Evictions and puts. */
  final List<Step> writes;

  private final Method method;
  private final List<Step> steps;
  private final List<Step> reads;
  private final List<Step> tags;
  private final boolean resolvesCaches;
  private final @Nullable BulkRead bulk;

  /** The cache, in the usual case that there is just one. */
  private final @Nullable TypedCache only;

  Plan(Platform platform, Method method, Shape shape, List<Step> steps) {
    this.platform = platform;
    this.method = method;
    this.shape = shape;
    this.steps = steps;
    this.reads = select(step -> step.operation instanceof CacheableOperation);
    this.tags = select(step -> step.is(Operations.Kind.TAG));
    List<Step> each = select(step -> step.is(Operations.Kind.EACH));
    this.writes =
        select(step -> !reads.contains(step) && !tags.contains(step) && !each.contains(step));
    this.resolvesCaches = steps.stream().anyMatch(step -> step.fixedCaches == null);
    if (!tags.isEmpty() && reads.isEmpty() && each.isEmpty()) {
      throw new IllegalStateException(
          "@CacheTags on %s has nothing to tag. Add @Cacheable, or use @EvictTags."
              .formatted(method));
    } else if (!each.isEmpty() && !(reads.isEmpty() && writes.isEmpty())) {
      throw new IllegalStateException(
          "@CacheEach on %s goes with no cache annotation but @CacheTags.".formatted(method));
    }
    this.bulk = each.isEmpty() ? null : new BulkRead(each.get(0), method, shape);
    Type valueType = bulk != null ? bulk.valueType : shape.valueType();
    List<TypedCache> fixed =
        Stream.concat(reads.stream(), each.stream())
            .flatMap(step -> requireNonNullElse(step.fixedCaches, List.<Entries>of()).stream())
            .map(entries -> loadedHere(entries, valueType))
            .toList();
    this.only = fixed.size() == 1 && !resolvesCaches ? fixed.get(0) : null;
  }

  private List<Step> select(Predicate<Step> test) {
    return steps.stream().filter(test).toList();
  }

  TypedCache loadedHere(Entries entries, Type valueType) {
    entries.noteLoader();
    if (!tags.isEmpty()) {
      entries.noteDependencies();
    }
    return entries.typed(valueType);
  }

  boolean usesOnlyFreshet(Call call) {
    if (!resolvesCaches || steps.stream().allMatch(step -> step.usesOnlyFreshet(call))) {
      return true;
    } else if (steps.stream().anyMatch(step -> step.operation instanceof Operations.Own)) {
      throw needsFreshet(method);
    }
    return false;
  }

  static IllegalStateException needsFreshet(Method method) {
    return new IllegalStateException(
        "@CacheTags, @EvictTags and @CacheEach need Freshet's cache manager, and a plain result, an"
            + " Optional, a CompletableFuture, a Mono or a Flux. That is not so for "
            + method);
  }

  @Nullable Object run(Call call) {
    if (bulk != null) {
      return bulk.run(this, call);
    }
    return switch (shape.kind()) {
      case PLAIN -> runBlocking(call);
      case OPTIONAL -> Optional.ofNullable(runBlocking(call));
      case FUTURE -> Futures.run(this, call);
      case MONO, FLUX -> Publishers.run(this, call);
    };
  }

  private @Nullable Object runBlocking(Call call) {
    List<Read> places = reads(call);
    Object hit = nearHit(places);
    return hit != TypedCache.MISS ? hit : complete(call, places, () -> valueOf(call.proceed()));
  }

  @Nullable Object valueOf(@Nullable Object returned) {
    return shape.kind() == Shape.Kind.OPTIONAL ? ObjectUtils.unwrapOptional(returned) : returned;
  }

  /** Where to look, in order. Nowhere, if a put needs the method to run. */
  List<Read> reads(Call call) {
    if (reads.isEmpty()
        || (!writes.isEmpty() && writes.stream().anyMatch(step -> mayPut(step, call)))) {
      return List.of();
    } else if (only != null) {
      Step step = reads.get(0);
      return step.applies(call, null)
          ? List.of(new Read(step, only, step.key(call, null)))
          : List.of();
    }
    List<Read> places = new ArrayList<>();
    for (Step step : reads) {
      if (step.applies(call, null)) {
        Object key = step.key(call, null);
        for (Entries entries : step.caches(call)) {
          places.add(new Read(step, loadedHere(entries, shape.valueType()), key));
        }
      }
    }
    return places;
  }

  private static boolean mayPut(Step step, Call call) {
    return step.operation instanceof CachePutOperation
        && (step.conditionNeedsResult || step.applies(call, null));
  }

  /** The value if nothing more is needed than to take it from process memory. Never blocks. */
  @Nullable Object nearHit(List<Read> places) {
    return places.isEmpty() || !writes.isEmpty()
        ? TypedCache.MISS
        : places.get(0).cache().nearHit(places.get(0).key());
  }

  /** Does all that the annotations ask, blocking, with the method as the loader or the action. */
  @Nullable Object complete(Call call, List<Read> places, Supplier<@Nullable Object> method) {
    if (writes.isEmpty()) {
      return readThrough(call, places, method);
    }
    var change = new Change(this, call);
    return places.isEmpty()
        ? readThrough(call, places, () -> change.around(method))
        : change.aroundRead(action -> readThrough(call, places, action), method);
  }

  /** Each cache is the loader of the one before it. */
  private @Nullable Object readThrough(
      Call call, List<Read> places, Supplier<@Nullable Object> method) {
    if (places.isEmpty()) {
      return tagged(call, method.get());
    }
    Read first = places.get(0);
    return first
        .cache()
        .get(
            first.key(),
            () -> readThrough(call, places.subList(1, places.size()), method),
            value -> first.step().keeps(call, value));
  }

  /** Tags the value being loaded: this method's, or if that is not cached then its caller's. */
  <T extends @Nullable Object> T tagged(Call call, T value) {
    if (!tags.isEmpty() && platform.hooks().isInLoader()) {
      tags.forEach(step -> step.tags(call, value).forEach(platform.freshet()::tag));
    }
    return value;
  }
}
