package dev.freshet.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.Profile;
import dev.freshet.codec.TypeRef;
import dev.freshet.monitor.Event;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Runs the samples of the README and of the pages on caching, freshness and monitoring. */
class ManualTest {
  record Product(long id, long categoryId, int price) {}

  private final Shop db = new Shop();

  @AutoClose private final Freshet freshet = Freshet.embedded();

  @Test
  void firstCache() {
    // sample: first-cache
    try (Freshet freshet = Freshet.embedded()) { // or Freshet.connect("redis://localhost:6379")
      Cache<Long, Product> products =
          freshet
              .cache("product", Long.class, Product.class)
              .ttl(Duration.ofMinutes(5))
              .build(id -> db.find(id));

      products.get(42L); // loads the row, once for all nodes
      products.write(42L, () -> db.updatePrice(42L, 1999));
      assertThat(products.get(42L).price()).isEqualTo(1999); // on any node
    }
    // end sample
  }

  @Test
  void readsAndWrites() {
    // sample: reads
    Cache<Long, Product> products =
        freshet.cache("product", Long.class, Product.class).bulkLoader(db::findAll).build(db::find);

    Product readThrough = products.get(42L);
    Product cacheAside = products.get(42L, id -> db.find(id));
    Map<Long, Product> some = products.getAll(List.of(41L, 42L, 43L));
    CompletableFuture<Product> later = products.getAsync(42L);
    Product atCheckout = products.getUncached(42L);
    // end sample
    assertThat(List.of(cacheAside, some.get(42L), later.join(), atCheckout))
        .containsOnly(readThrough);

    // sample: writes
    products.write(42L, () -> db.updatePrice(42L, 1999));
    products.writeAll(List.of(41L, 42L), () -> db.discount(List.of(41L, 42L)));
    products.invalidate(42L);
    products.invalidateAll();
    // end sample
    assertThat(products.get(42L).price()).isEqualTo(999);
  }

  @Test
  void tags() {
    // sample: tags
    Cache<Long, Product> products =
        freshet
            .cache("product", Long.class, Product.class)
            .tags((id, product) -> List.of("category:" + product.categoryId()))
            .build(db::find);
    Cache<Long, List<Long>> listings =
        freshet
            .cache("listing", Long.class, new TypeRef<List<Long>>() {})
            .keyTags(category -> List.of("category:" + category))
            .build(db::idsIn);

    freshet.writeTags(List.of("category:7"), () -> db.discount(db.idsIn(7L)));
    // end sample

    // sample: dependencies
    Cache<Long, Integer> cheapest =
        freshet
            .cache("cheapest", Long.class, Integer.class)
            .build(
                category ->
                    products.getAll(listings.get(category)).values().stream()
                        .map(Product::price)
                        .min(Integer::compare)
                        .orElse(null));

    cheapest.get(7L);
    products.write(42L, () -> db.updatePrice(42L, 5));
    assertThat(cheapest.get(7L)).isEqualTo(5);
    // end sample
  }

  @Test
  void profiles() {
    // sample: profile
    Cache<Long, Product> prices =
        freshet
            .cache("price", Long.class, Product.class)
            .profile(Profile.PRICE)
            .refreshAhead()
            .loadTimeout(Duration.ofSeconds(2))
            .staleIfError(Duration.ofMinutes(5))
            .build(db::find);
    // end sample
    assertThat(prices.get(42L)).isEqualTo(db.find(42L));
  }

  @Test
  void listener() {
    List<String> alerts = new ArrayList<>();
    // sample: listener
    Freshet freshet =
        Freshet.builder()
            .listener(
                event -> {
                  if (event instanceof Event.NotCached value) {
                    alerts.add(value.cache() + ": " + value.reason());
                  }
                })
            .build();
    // end sample
    try (freshet) {
      freshet.cache("tiny", Long.class, Product.class).maxValueBytes(1).build(db::find).get(42L);
    }
    assertThat(alerts).singleElement().asString().startsWith("tiny: ");
  }

  private static final class Shop {
    private final Map<Long, Product> rows =
        new ConcurrentHashMap<>(
            Map.of(41L, new Product(41, 7, 800), 42L, new Product(42, 7, 2500)));

    Product find(long id) {
      return rows.get(id);
    }

    Map<Long, Product> findAll(List<Long> ids) {
      return ids.stream().filter(rows::containsKey).collect(Collectors.toMap(id -> id, rows::get));
    }

    List<Long> idsIn(long category) {
      return rows.values().stream()
          .filter(p -> p.categoryId() == category)
          .map(Product::id)
          .toList();
    }

    void updatePrice(long id, int price) {
      rows.put(id, new Product(id, find(id).categoryId(), price));
    }

    void discount(List<Long> ids) {
      ids.forEach(id -> updatePrice(id, find(id).price() / 2));
    }
  }
}
