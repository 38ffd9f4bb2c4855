package dev.freshet.bench.contender;

import org.jspecify.annotations.Nullable;

/** The database alone, as a baseline. */
final class UncachedNode extends CacheAsideNode {
  UncachedNode(Setup setup) {
    super(setup);
  }

  @Override
  @Nullable Object get(Object key) {
    return null;
  }

  @Override
  void put(Object key, Object value) {}

  @Override
  void remove(Object key) {}

  @Override
  public void close() {}
}
