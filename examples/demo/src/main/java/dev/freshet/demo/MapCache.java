package dev.freshet.demo;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What cache-aside uses when there is no Redis. */
final class MapCache implements CacheAsideShop.PlainCache {
  private final Map<Long, Integer> prices = new ConcurrentHashMap<>();

  @Override
  public @Nullable Integer get(long id) {
    return prices.get(id);
  }

  @Override
  public void set(long id, int price) {
    prices.put(id, price);
  }

  @Override
  public void delete(long id) {
    prices.remove(id);
  }
}
