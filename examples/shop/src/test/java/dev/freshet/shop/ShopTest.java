package dev.freshet.shop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Freshet;
import dev.freshet.servers.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShopTest {
  @Test
  void runsOnH2AndTheEmbeddedStore() throws Exception {
    try (RedisServer redis = RedisServer.start();
        var shop = new Instance(redis, List.of(), "freshet.store=embedded:")) {
      List<String> pages = List.of("/products/1", "/categories/kitchen", "/search?text=kett");
      for (String page : pages) {
        assertThat(shop.ok("GET", page)).isEqualTo(shop.ok("GET", page)).contains("2900");
      }
      for (String cache : List.of("product", "listing", "search")) {
        assertThat(shop.bean(Freshet.class).cacheStats().get(cache).loads()).as(cache).isOne();
      }
      assertThat(shop.ok("GET", "/products/1/views")).isEqualTo("2");

      shop.ok("PUT", "/products/1/price?cents=3100");
      for (String page : pages) {
        assertThat(shop.ok("GET", page)).contains("3100").doesNotContain("2900");
      }

      assertThat(shop.ok("POST", "/products/5/checkout")).contains("\"stockLeft\":0");
      assertThat(shop.send("POST", "/products/5/checkout").statusCode()).isEqualTo(409);
      assertThat(shop.send("PUT", "/products/9/price?cents=1").statusCode()).isEqualTo(404);
      assertThat(shop.ok("GET", "/actuator/caches")).contains("listing");
      assertThat(shop.ok("GET", "/actuator/metrics/freshet.behind.lag")).contains("views");
    }
  }
}
