package dev.freshet.demo;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The shop on textbook cache-aside: fill on a miss, delete after the commit. */
record CacheAsideShop(PlainCache cache, Products products) implements Shop {
  /** Redis, or a map. */
  interface PlainCache {
    @Nullable Integer get(long id);

    void set(long id, int price);

    void delete(long id);
  }

  @Override
  public int price(long id, Runnable afterQuery) throws SQLException {
    Integer cached = cache.get(id);
    if (cached != null) {
      return cached;
    }
    int price = products.find(id).price();
    afterQuery.run();
    cache.set(id, price);
    return price;
  }

  @Override
  public void setPrice(long id, int price) throws SQLException {
    products.setPrice(id, price);
    cache.delete(id);
  }
}
