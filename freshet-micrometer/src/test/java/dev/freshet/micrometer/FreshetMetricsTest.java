package dev.freshet.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import org.junit.jupiter.api.Test;

class FreshetMetricsTest {
  @Test
  void cachesFromBeforeAndAfterTheBindingAreMeasured() {
    MeterRegistry registry = new SimpleMeterRegistry();
    try (Freshet freshet = Freshet.embedded()) {
      Cache<Long, String> early = freshet.cache("early", Long.class, String.class).build(id -> "a");
      // sample: metrics
      new FreshetMetrics(freshet).bindTo(registry);
      // end sample
      Cache<Long, String> late = freshet.cache("late", Long.class, String.class).build(id -> "b");

      early.get(1L);
      late.get(1L);
      late.get(1L);
      late.write(1L, () -> {});

      assertThat(count(registry, "cache.gets", "cache", "early", "result", "miss")).isEqualTo(1);
      assertThat(count(registry, "cache.gets", "cache", "early", "result", "hit")).isZero();
      assertThat(count(registry, "freshet.hits", "cache", "late", "tier", "near")).isEqualTo(1);
      assertThat(registry.get("cache.size").tag("cache", "early").gauge().value()).isEqualTo(1);
      assertThat(registry.get("freshet.write.wait").functionTimer().count()).isEqualTo(1);
      assertThat(registry.get("freshet.store.up").gauge().value()).isEqualTo(1);
    }
  }

  private static double count(MeterRegistry registry, String name, String... tags) {
    return registry.get(name).tags(tags).functionCounter().count();
  }
}
