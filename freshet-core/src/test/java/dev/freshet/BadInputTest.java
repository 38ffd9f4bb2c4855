package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BadInputTest extends Rig {
  private final Freshet node = node();

  @Test
  void aNullKeyNamesItsCache() {
    Cache<Long, String> cache = names(node).build(this::load);
    assertThatThrownBy(() -> cache.get(null)).hasMessageContaining("'name' was given a null key");
    assertThatThrownBy(() -> cache.write(null, () -> rows.clear()))
        .hasMessageContaining("null key");
    assertThat(rows).isNotEmpty();
  }

  @Test
  void aTtlMustBePositiveAndFinite() {
    for (Duration ttl :
        List.of(Duration.ZERO, Duration.ofSeconds(-1), Duration.ofSeconds(Long.MAX_VALUE))) {
      assertThatThrownBy(() -> names(node).ttl(ttl))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("1 millisecond to 365 days");
    }
    Cache<Long, String> cache = names(node).entryTtl((id, name) -> Duration.ZERO).build(this::load);
    assertThatThrownBy(() -> cache.get(1L)).hasMessageContaining("TTL of an entry of cache 'name'");
  }

  @Test
  void aBadUriIsExplainedWithoutItsPassword() {
    Map.of(
            "redis://user:se cret@localhost", "Percent-encode",
            "user:cret@localhost:6379", "no scheme",
            "", "no scheme",
            "redis://user:cret@localhost", "freshet-redis")
        .forEach(
            (uri, explanation) ->
                assertThatThrownBy(() -> Freshet.connect(uri))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining(explanation)
                    .hasMessageNotContaining("cret")
                    .hasNoCause());
  }

  @Test
  void aNameMayBeDefinedAgainOnlyInTheSameWay() {
    names(node).build(this::load).get(1L);
    assertThat(names(node).build().get(1L, id -> "other")).isEqualTo("old");
    assertThatThrownBy(() -> names(node).ttl(Duration.ofSeconds(1)).build())
        .hasMessageContaining("defined twice, with different options");
    assertThatThrownBy(() -> node.cache("name", String.class, String.class).build())
        .hasMessageContaining("different key or value types");
  }

  @Test
  void aClosedNodeSaysSoEvenForWhatIsNear() {
    Cache<Long, String> cache = names(node).maxStaleness(Duration.ofMinutes(1)).build(this::load);
    cache.get(1L);
    node.close();
    for (Runnable use :
        List.<Runnable>of(
            () -> cache.get(1L),
            () -> cache.write(1L, () -> rows.clear()),
            cache::invalidateAll,
            () -> names(node).build())) {
      assertThatThrownBy(use::run)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("closed");
    }
    assertThat(rows).isNotEmpty();
  }

  @Test
  void whatNeedsALoaderSaysSo() {
    assertThatThrownBy(() -> names(node).build().get(1L)).hasMessageContaining("has no loader");
    assertThatThrownBy(() -> names(node).refreshAhead().build())
        .hasMessageContaining("has no loader");
    assertThatThrownBy(() -> node.tag("x")).hasMessageContaining("outside a loader");
  }

  @Test
  void namesThatLookAlikeAreDistinctEntries() {
    Cache<String, String> first =
        node.cache("a:b", String.class, String.class).build(key -> "first");
    Cache<String, String> second =
        node.cache("a", String.class, String.class).build(key -> "second");
    assertThat(first.get("c")).isEqualTo("first");
    assertThat(second.get("b:c")).isEqualTo("second");
  }
}
