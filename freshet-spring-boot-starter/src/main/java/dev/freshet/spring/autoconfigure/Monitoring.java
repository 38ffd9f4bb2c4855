package dev.freshet.spring.autoconfigure;

import dev.freshet.Freshet;
import dev.freshet.micrometer.FreshetMetrics;
import dev.freshet.monitor.NodeStats;
import io.micrometer.core.instrument.Tags;
import java.util.Map;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Meters and health. Boot 3 and Boot 4 have health classes of the same names in other packages. */
final class Monitoring {
  private Monitoring() {}

  /** Always UP: without its store the application is slower, but right. */
  private static Map<String, Object> healthDetails(Freshet freshet) {
    NodeStats stats = freshet.stats();
    return Map.of(
        "store", stats.storeInUse() ? "in use" : "unreachable, so reads go to the database",
        "outages", stats.outages(),
        "owedKeys", stats.owedKeys());
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
  static class Meters {
    /** With the tags that Boot gives other caches, since Prometheus wants one set for a name. */
    @Bean
    @ConditionalOnMissingBean
    FreshetMetrics freshetMetrics(Freshet freshet) {
      return new FreshetMetrics(
          freshet, name -> Tags.of("name", name, "cache.manager", "cacheManager"));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
  @ConditionalOnProperty(name = "management.health.freshet.enabled", matchIfMissing = true)
  static class Boot3Health {
    @Bean
    org.springframework.boot.actuate.health.HealthIndicator freshetHealthIndicator(
        Freshet freshet) {
      return () ->
          org.springframework.boot.actuate.health.Health.up()
              .withDetails(healthDetails(freshet))
              .build();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  @ConditionalOnProperty(name = "management.health.freshet.enabled", matchIfMissing = true)
  static class Boot4Health {
    @Bean
    HealthIndicator freshetHealthIndicator(Freshet freshet) {
      return () -> Health.up().withDetails(healthDetails(freshet)).build();
    }
  }
}
