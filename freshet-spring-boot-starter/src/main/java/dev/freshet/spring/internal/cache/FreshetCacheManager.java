package dev.freshet.spring.internal.cache;

import dev.freshet.CacheBuilder;
import java.util.Collection;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/** Creates caches as they are asked for. */
public final class FreshetCacheManager implements CacheManager {
  private final Platform platform;
  private final BiConsumer<String, CacheBuilder<?, ?>> options;
  private final Map<String, NamedCache> caches = new ConcurrentHashMap<>();

  public FreshetCacheManager(Platform platform, BiConsumer<String, CacheBuilder<?, ?>> options) {
    this.platform = platform;
    this.options = options;
  }

  public Platform platform() {
    return platform;
  }

  @Override
  public Cache getCache(String name) {
    return caches.computeIfAbsent(
        name, unused -> new NamedCache(name, platform, builder -> options.accept(name, builder)));
  }

  @Override
  public Collection<String> getCacheNames() {
    return new TreeSet<>(caches.keySet());
  }
}
