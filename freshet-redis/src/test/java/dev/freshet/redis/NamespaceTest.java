package dev.freshet.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Freshet;
import dev.freshet.FreshetBuilder;
import dev.freshet.servers.RedisServer;
import org.junit.jupiter.api.Test;

class NamespaceTest {
  @Test
  void aNodeTakesItsStoresNamespaceAndRefusesAnother() {
    try (RedisServer redis = RedisServer.start()) {
      RedisStore.Builder store = RedisStore.builder(redis.uri()).namespace("shop");
      try (Freshet node = Freshet.builder().store(store.build()).build()) {
        assertThat(node.database().namespace()).isEqualTo("shop");
      }
      FreshetBuilder conflicting = Freshet.builder().namespace("blog").store(store.build());
      assertThatThrownBy(conflicting::build).hasMessageContaining("'shop', not 'blog'");
    }
  }
}
