package dev.freshet.redis;

import dev.freshet.spi.Store;
import dev.freshet.spi.StoreProvider;
import java.net.URI;
import java.time.Duration;
import java.util.Set;

/** Serves Redis and Valkey URIs. It is public only so that {@code ServiceLoader} can create it. */
public final class RedisStoreProvider implements StoreProvider {
  /** For {@code ServiceLoader}. */
  public RedisStoreProvider() {}

  @Override
  public Set<String> schemes() {
    return RedisUri.SCHEMES;
  }

  @Override
  public Store open(URI uri, String namespace, Duration timeout) {
    return RedisStore.builder(uri.toString()).namespace(namespace).timeout(timeout).build();
  }
}
