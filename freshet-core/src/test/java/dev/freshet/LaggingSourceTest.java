package dev.freshet;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.Test;

class LaggingSourceTest extends Rig {
  private static final Duration LAG = Duration.ofMinutes(1);

  private final Set<Object> holdIds = new HashSet<>();
  private final Freshet node = node();

  @Test
  void nothingIsStoredForAWhileAfterAWrite() {
    Cache<Long, String> cache = names(node).holdFillsAfterWrite(LAG).build(this::load);
    cache.invalidate(1L);
    assertThat(cache.get(1L)).isEqualTo("old");
    rows.put(1L, "new");
    assertThat(cache.get(1L)).isEqualTo("new");

    skip(LAG);
    cache.get(1L);
    cache.get(1L);
    assertThat(loads).hasValue(3);
  }

  @Test
  void aKeyIsInvalidatedAgainLater() {
    Cache<Long, String> cache = names(node).invalidateAgainAfter(LAG).build(this::load);
    cache.invalidate(1L);
    cache.get(1L);
    rows.put(1L, "new");
    assertThat(cache.get(1L)).isEqualTo("old");
    skip(LAG);
    eventually(() -> "new".equals(cache.get(1L)));
  }

  @Test
  void aLowerVersionNeverReplacesAHigherOne() {
    Cache<Long, Long> cache =
        node.cache("versioned", Long.class, Long.class).versionedBy(version -> version).build();
    cache.get(1L, id -> 5L);
    cache.invalidate(1L);
    assertThat(cache.get(1L, id -> 4L)).isEqualTo(4);
    assertThat(cache.get(1L, id -> 6L)).isEqualTo(6);
    assertThat(cache.get(1L, id -> 0L)).isEqualTo(6);

    cache.invalidate(1L, 8);
    assertThat(cache.get(1L, id -> 7L)).isEqualTo(7);
    assertThat(cache.get(1L, id -> 8L)).isEqualTo(8);
    assertThat(cache.get(1L, id -> 0L)).isEqualTo(8);
  }

  @Test
  void theHoldsOfAHotKeyDoNotPileUpInItsMark() {
    Cache<Long, String> cache = names(node).holdFillsAfterWrite(LAG).build(this::load);
    for (int i = 0; i < 3; i++) {
      skip(LAG.dividedBy(2));
      cache.invalidate(1L);
    }
    assertThat(holdIds).hasSize(1);

    skip(LAG.dividedBy(2));
    cache.get(1L);
    cache.get(1L);
    assertThat(loads).hasValue(2);
  }

  @Override
  Object step(Method method, Object[] args) throws ReflectiveOperationException {
    if (method.getName().equals("mark")) {
      holdIds.add(args[1]);
    }
    return super.step(method, args);
  }
}
