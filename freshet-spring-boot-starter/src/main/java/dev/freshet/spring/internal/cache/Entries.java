package dev.freshet.spring.internal.cache;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Integration;
import dev.freshet.internal.read.Source;
import dev.freshet.internal.write.Targets;
import dev.freshet.spi.Key;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** All that is cached under one name, whatever its types. */
public final class Entries {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");
  private static final int MAX_TYPES = 256;
  private static final int MAX_WARNINGS = 100;

  /** The value of an entry that exists only so that another value can depend on its key. */
  private record Anchor() {}

  final String name;
  final Platform platform;
  private final Consumer<CacheBuilder<?, ?>> options;
  private final Cache<Object, Object> anchors;
  private final Map<Type, TypedCache> types = new ConcurrentHashMap<>();
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private volatile boolean hasLoaders;
  private volatile boolean hasDependencies;

  Entries(String name, Platform platform, Consumer<CacheBuilder<?, ?>> options) {
    this.name = name;
    this.platform = platform;
    this.options = options;
    this.anchors = variant(Anchor.class);
  }

  public String name() {
    return name;
  }

  public TypedCache typed(Type type) {
    TypedCache known = types.get(type);
    if (known != null) {
      return known;
    }
    // Outside the map's lock: it may wait for JPA to start.
    TypedCache created = define(type);
    return types.size() < MAX_TYPES
        ? requireNonNullElse(types.putIfAbsent(type, created), created)
        : created;
  }

  private TypedCache define(Type type) {
    try {
      if (types.size() < MAX_TYPES) {
        return new TypedCache(this, variant(type), type);
      }
      warnOnce("it has values of more than " + MAX_TYPES + " types. Split it into several caches.");
    } catch (IllegalArgumentException e) {
      warnOnce(String.valueOf(e.getMessage()));
    }
    return new TypedCache(this, null, type);
  }

  private Cache<Object, Object> variant(Type type) {
    CacheBuilder<Object, Object> builder = platform.hooks().variant(name, type);
    options.accept(builder);
    return builder.build();
  }

  Collection<TypedCache> types() {
    return types.values();
  }

  /** With a key that has no stable text it is all of them, since an equal key might have one. */
  public Targets targets(Object key) {
    return accepts(key) ? Integration.keys(anchors, Keys.withTwin(key)) : everything();
  }

  public Targets everything() {
    return Integration.everything(anchors);
  }

  public Key wideTag() {
    return Integration.reader(anchors).wideTag();
  }

  /** False if a value that this thread has just committed may have been overtaken. */
  boolean admitsPut(Object key) {
    return accepts(key) && platform.hooks().admitsPut(anchors, key);
  }

  /**
   * Runs a loader whose value is going to be put, to learn if it rests on anything that is lost so.
   */
  @Nullable Object trace(Object key, Supplier<@Nullable Object> loader) {
    if (!accepts(key) || isLoading(key)) {
      return loader.get();
    }
    var value = new AtomicReference<@Nullable Object>();
    Source<Object, Object> traced =
        keys -> {
          value.set(loader.get());
          if (platform.hooks().loadHasDependencies()) {
            noteDependencies();
          }
          return Map.of();
        };
    Integration.reader(anchors).getUncached(key, traced);
    return value.get();
  }

  boolean accepts(Object key) {
    try {
      Integration.reader(anchors).name(key);
      return true;
    } catch (IllegalArgumentException e) {
      warnOnce(String.valueOf(e.getMessage()));
      return false;
    }
  }

  boolean isLoading(Object key) {
    return Integration.reader(anchors).byHand().isLoading(key);
  }

  /** Makes the value that this thread is loading depend on keys whose own values are not cached. */
  void anchor(Collection<Object> keys) {
    if (platform.hooks().isInLoader()) {
      anchors.getAll(
          keys.stream().map(key -> key != null && accepts(key) ? key : Anchor.class).toList(),
          missing -> missing.stream().collect(Collectors.toMap(key -> key, key -> new Anchor())));
    }
  }

  /** Says that some code can load this cache's values, so the cache is not their only home. */
  public void noteLoader() {
    hasLoaders = true;
  }

  boolean hasLoaders() {
    return hasLoaders;
  }

  /** Says that loaded values have tags or rest on other entries, which a put value would lack. */
  public void noteDependencies() {
    hasDependencies = true;
  }

  boolean hasDependencies() {
    return hasDependencies;
  }

  void warnOnce(String reason) {
    if (warned.size() < MAX_WARNINGS && warned.add(reason)) {
      logger.warn("Cache '{}' is bypassed: {}", name, reason);
    }
  }
}
