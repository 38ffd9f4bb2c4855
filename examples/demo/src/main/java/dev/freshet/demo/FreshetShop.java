package dev.freshet.demo;

import static java.util.Objects.requireNonNull;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import java.sql.SQLException;
import java.time.Duration;

/** The shop on Freshet. */
final class FreshetShop implements Shop {
  private final Products products;
  private final Cache<Long, Product> cache;

  FreshetShop(Freshet freshet, Products products) {
    this.products = products;
    this.cache =
        freshet.cache("product", Long.class, Product.class).ttl(Duration.ofMinutes(5)).build();
  }

  @Override
  public int price(long id, Runnable afterQuery) throws SQLException {
    Product product =
        cache.get(
            id,
            key -> {
              Product row = products.find(key);
              afterQuery.run();
              return row;
            });
    return requireNonNull(product).price();
  }

  @Override
  public void setPrice(long id, int price) throws SQLException {
    cache.write(id, () -> products.setPrice(id, price));
  }
}
