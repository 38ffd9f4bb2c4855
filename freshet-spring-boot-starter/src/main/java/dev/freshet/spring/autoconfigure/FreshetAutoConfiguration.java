package dev.freshet.spring.autoconfigure;

import dev.freshet.Freshet;
import dev.freshet.FreshetBuilder;
import dev.freshet.Integration;
import dev.freshet.spring.FreshetCustomizer;
import dev.freshet.spring.internal.advice.AdviceInstaller;
import dev.freshet.spring.internal.cache.FreshetCacheManager;
import dev.freshet.spring.internal.cache.Platform;
import dev.freshet.spring.internal.persistence.Jpa;
import dev.freshet.spring.internal.persistence.Orm;
import dev.freshet.spring.internal.persistence.SpringTransactions;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * Makes Freshet the application's cache. It goes before Boot's own choice, which then backs off.
 */
@AutoConfiguration(
    beforeName = {
      "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
      "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration",
      "org.springframework.boot.actuate.autoconfigure.cache.CachesEndpointAutoConfiguration",
      "org.springframework.boot.cache.autoconfigure.CachesEndpointAutoConfiguration"
    })
@ConditionalOnProperty(name = "freshet.enabled", matchIfMissing = true)
@EnableConfigurationProperties(FreshetProperties.class)
@Import({Monitoring.Meters.class, Monitoring.Boot3Health.class, Monitoring.Boot4Health.class})
public final class FreshetAutoConfiguration {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");
  private static final int MAX_OFFLOADED = 512;

  /** Beans that configure the cache manager which Freshet replaces. */
  private static final List<String> REPLACED =
      List.of(
          "org.springframework.data.redis.cache.RedisCacheConfiguration",
          "org.springframework.boot.autoconfigure.cache.RedisCacheManagerBuilderCustomizer",
          "org.springframework.boot.cache.autoconfigure.RedisCacheManagerBuilderCustomizer",
          "com.github.benmanes.caffeine.cache.Caffeine");

  FreshetAutoConfiguration() {}

  @Bean
  @ConditionalOnMissingBean
  Freshet freshet(
      FreshetProperties properties,
      Environment environment,
      ConfigurableListableBeanFactory beans,
      ObjectProvider<FreshetCustomizer> customizers) {
    FreshetBuilder builder = Freshet.builder();
    Setting.apply("freshet.timeout", properties.timeout(), builder::timeout);
    Setting.apply("freshet.sync-window", properties.syncWindow(), builder::syncWindow);
    if (properties.refuseDegradedWrites()) {
      builder.refuseDegradedWrites();
    }
    new StoreChoice(properties, Binder.get(environment), beans).applyTo(builder);
    customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
    try {
      return builder.build();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("freshet.store is wrong. " + e.getMessage(), e);
    }
  }

  @Bean
  SpringTransactions freshetTransactions(Freshet freshet) {
    return new SpringTransactions(new Integration(freshet));
  }

  @Bean
  static AdviceInstaller freshetAdviceInstaller() {
    return new AdviceInstaller();
  }

  @Bean
  static ShutdownOrder freshetShutdownOrder(ConfigurableListableBeanFactory beans) {
    return new ShutdownOrder(beans);
  }

  @Bean
  static DataSourceWrapper freshetDataSourceWrapper(BeanFactory beans) {
    return new DataSourceWrapper(beans);
  }

  @Bean
  @ConditionalOnMissingBean(CacheManager.class)
  @ConditionalOnExpression("!'${spring.cache.type:}'.equalsIgnoreCase('none')")
  FreshetCacheManager cacheManager(
      Freshet freshet,
      FreshetProperties properties,
      SpringTransactions transactions,
      Environment environment,
      BeanFactory beans) {
    Binder binder = Binder.get(environment);
    Supplier<ObservationRegistry> observations =
        SingletonSupplier.of(
            () ->
                beans
                    .getBeanProvider(ObservationRegistry.class)
                    .getIfUnique(() -> ObservationRegistry.NOOP));
    var platform =
        new Platform(
            freshet,
            new Integration(freshet),
            transactions,
            beans.getBeanProvider(Orm.class).getIfAvailable(() -> Orm.NONE),
            offload(binder, beans),
            observations,
            binder.bind("spring.cache.redis.cache-null-values", Boolean.class).orElse(true));
    var manager = new FreshetCacheManager(platform, new CacheSettings(properties, binder));
    binder
        .bind("spring.cache.cache-names", Bindable.listOf(String.class))
        .orElse(List.of())
        .forEach(manager::getCache);
    return manager;
  }

  /** Its threads are daemons that end when idle, so it needs no closing. */
  private static Executor offload(Binder binder, BeanFactory beans) {
    boolean virtual =
        binder.bind("spring.threads.virtual.enabled", Boolean.class).orElse(false)
            && Runtime.version().feature() >= 21;
    var platformThreads = new CustomizableThreadFactory("freshet-spring-");
    platformThreads.setDaemon(true);
    var pool =
        new ThreadPoolExecutor(
            0,
            MAX_OFFLOADED,
            30,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            virtual
                ? new VirtualThreadTaskExecutor("freshet-spring-").getVirtualThreadFactory()
                : platformThreads);
    Supplier<List<TaskDecorator>> decorators =
        SingletonSupplier.of(
            () -> beans.getBeanProvider(TaskDecorator.class).orderedStream().toList());
    return task -> pool.execute(new CompositeTaskDecorator(decorators.get()).decorate(task));
  }

  /** Says so at start when the application's own beans keep Freshet out, or are kept out by it. */
  @Bean
  SmartInitializingSingleton freshetStartupNotes(ConfigurableListableBeanFactory beans) {
    return () -> {
      if (beans.getBeanNamesForType(FreshetCacheManager.class).length == 0) {
        logger.warn(
            "Freshet is not behind @Cacheable, because of spring.cache.type=none or the application's"
                + " own CacheManager: {}. Remove that to use it.",
            List.of(beans.getBeanNamesForType(CacheManager.class)));
        return;
      }
      for (String name : StoreChoice.beanNames(beans, REPLACED)) {
        logger.warn(
            "The bean '{}' has no effect on Freshet. Move its TTLs to freshet.caches.NAME.ttl.",
            name);
      }
    };
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(
      name = {
        "jakarta.persistence.EntityManager",
        "org.springframework.orm.jpa.EntityManagerHolder"
      })
  static class WithJpa {
    WithJpa() {}

    @Bean
    static Jpa freshetJpa(BeanFactory beans) {
      return new Jpa(() -> new Integration(beans.getBean(Freshet.class)));
    }
  }
}
