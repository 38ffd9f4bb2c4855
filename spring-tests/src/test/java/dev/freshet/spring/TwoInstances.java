package dev.freshet.spring;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.springframework.cache.CacheManager;
import org.springframework.context.ConfigurableApplicationContext;

/** Two instances of one service, on one Redis and one table. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TwoInstances<S> {
  static final Rows ROWS = new Rows();

  private final List<ConfigurableApplicationContext> instances = new ArrayList<>();
  S here;
  S there;

  TwoInstances(Class<S> service, Class<?>... others) {
    List<Class<?>> sources = new ArrayList<>(List.of(Apps.Bare.class, service));
    sources.addAll(List.of(others));
    String namespace = "freshet.namespace=" + UUID.randomUUID();
    instances.add(Apps.start(sources, namespace, "freshet.timeout=5s"));
    instances.add(Apps.start(sources, namespace, "freshet.timeout=5s"));
    here = instances.get(0).getBean(service);
    there = instances.get(1).getBean(service);
  }

  <T> T bean(int instance, Class<T> type) {
    return instances.get(instance).getBean(type);
  }

  static int reads() {
    return ROWS.reads.get();
  }

  @BeforeEach
  void reset() {
    for (ConfigurableApplicationContext instance : instances) {
      CacheManager manager = instance.getBean(CacheManager.class);
      manager.getCacheNames().forEach(name -> manager.getCache(name).clear());
    }
    ROWS.names.clear();
    ROWS.names.putAll(Map.of(1L, "old", 2L, "two"));
    ROWS.reads.set(0);
    ROWS.afterRead = () -> {};
  }

  @AfterAll
  void stop() {
    instances.forEach(ConfigurableApplicationContext::close);
  }
}
