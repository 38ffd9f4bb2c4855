package dev.freshet.spring.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.freshet.Freshet;
import dev.freshet.behind.QueueOptions;
import dev.freshet.jdbc.CounterColumn;
import dev.freshet.jdbc.FreshetDataSource;
import dev.freshet.redis.RedisStore;
import dev.freshet.servers.RedisServer;
import dev.freshet.spring.Apps;
import dev.freshet.spring.CacheEach;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

class SettingsTest {
  private final DefaultListableBeanFactory beans = new DefaultListableBeanFactory();

  static class Service {
    @Cacheable("item")
    public String find(String id) {
      return id.equals("none") ? null : id;
    }
  }

  static class OwnManager {
    @Bean
    CacheManager own() {
      return new ConcurrentMapCacheManager();
    }
  }

  static class Misannotated {
    @CacheEach("item")
    public List<String> findAll(List<Long> ids) {
      return List.of();
    }
  }

  static class Routed {
    @Bean
    AbstractRoutingDataSource router() {
      var router =
          new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
              return "a";
            }
          };
      router.setTargetDataSources(
          Map.of("a", new DriverManagerDataSource("jdbc:h2:mem:a;DB_CLOSE_DELAY=-1")));
      return router;
    }
  }

  static class Pooled {
    static final String URL = "jdbc:h2:mem:pooled;DB_CLOSE_DELAY=-1";

    @Bean
    HikariDataSource pool() {
      var pool = new HikariDataSource();
      pool.setJdbcUrl(URL);
      return pool;
    }
  }

  /** Only chooses, and connects to nothing. */
  private RedisAddress choose(String... properties) {
    var source = new MapConfigurationPropertySource();
    for (String property : properties) {
      String[] parts = property.split("=", 2);
      source.put("spring.data.redis." + parts[0], parts[1]);
    }
    var binder = new Binder(source);
    return new StoreChoice(binder.bindOrCreate("freshet", FreshetProperties.class), binder, beans)
        .address();
  }

  @Test
  void bootsRedisSettingsBecomeTheStoresAddress() {
    assertThat(
            choose("host=::1", "port=7000", "database=2", "password=p @/", "ssl.enabled=true")
                .uri())
        .isEqualTo("rediss://:p%20%40%2F@[::1]:7000/2");
    assertThat(choose("url=redis://ann:p%40ss@cache.test/3", "host=ignored").uri())
        .isEqualTo("redis://ann:p%40ss@cache.test:6379/3");
    assertThat(choose("cluster.nodes=a.test:1,b.test:2").uri())
        .isEqualTo("redis://a.test:1,b.test:2/0");
    String sentinel =
        choose("sentinel.master=main", "sentinel.nodes[0]=a.test:1", "sentinel.password=s").uri();
    assertThat(sentinel).isEqualTo("redis-sentinel://a.test:1/main/0?sentinelLogin=:s");
    assertThat(RedisStore.builder(sentinel)).isNotNull();
    assertThatThrownBy(() -> choose("url=redis://:hunter 2@x"))
        .hasMessageContaining("spring.data.redis.url")
        .hasMessageNotContaining("hunter")
        .hasNoCause();
  }

  @Test
  void withNoSettingSpringDataRedisDecides() throws IOException {
    assertThat(choose().nodes()).containsExactly("localhost:6379");
    beans.registerBeanDefinition("mine", new RootBeanDefinition(LettuceConnectionFactory.class));
    assertThatThrownBy(this::choose)
        .hasMessageContaining("'mine'")
        .hasMessageContaining("freshet.store");
    try (var withoutIt = new URLClassLoader(new URL[0], null)) {
      beans.setBeanClassLoader(withoutIt);
      assertThat(choose()).isNull();
    }
  }

  @Test
  void connectionDetailsComeBeforeProperties() {
    Class<?> details =
        Stream.of(
                "autoconfigure.data.redis.RedisConnectionDetails",
                "data.redis.autoconfigure.DataRedisConnectionDetails")
            .map(name -> "org.springframework.boot." + name)
            .filter(name -> ClassUtils.isPresent(name, null))
            .map(name -> ClassUtils.resolveClassName(name, null))
            .findFirst()
            .orElseThrow();
    Object standalone =
        answering(
            ClassUtils.getMethod(details, "getStandalone").getReturnType(),
            Map.of("getHost", "cache.test", "getPort", 7000, "getDatabase", 1));
    beans.registerSingleton(
        "details", answering(details, Map.of("getStandalone", standalone, "getPassword", "p")));
    assertThat(choose("host=ignored").uri()).isEqualTo("redis://:p@cache.test:7000/1");
  }

  private static Object answering(Class<?> type, Map<String, Object> answers) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (self, method, arguments) -> answers.get(method.getName()));
  }

  @Test
  void embeddedStoreSaysThatItIsForOneInstance() {
    try (var app = start("spring.cache.type=simple")) {
      assertThat(app.getBean(Freshet.class).database().isShared()).isFalse();
      assertThat(Apps.LOG).anyMatch(line -> line.contains("ONE INSTANCE"));
    }
  }

  @Test
  void springsCacheSettingsCarryOverAndFreshetsWin() {
    String[] spring = {
      "spring.cache.type=redis",
      "spring.cache.redis.time-to-live=2h",
      "spring.cache.redis.cache-null-values=false",
      "spring.cache.cache-names=early",
      "freshet.namespace=carried",
      "freshet.timeout=5s"
    };
    try (var app = start(spring)) {
      app.getBean(Service.class).find("a");
      app.getBean(Service.class).find("none");
      assertThat(app.getBean(CacheManager.class).getCacheNames()).containsExactly("early", "item");
      assertThat(secondsLeft("carried:item:a")).isBetween(6000, 7200);
      assertThat(secondsLeft("carried:item:none")).isNegative();
    }
    try (var app =
        start(StringUtils.addStringToArray(spring, "freshet.caches.item.profile=price"))) {
      app.getBean(Service.class).find("b");
      assertThat(secondsLeft("carried:item:b")).isBetween(1, 60);
    }
  }

  private static int secondsLeft(String key) {
    return Integer.parseInt(Apps.REDIS.command("TTL", key).replaceAll("[^-0-9]", ""));
  }

  @Test
  void wrongSettingStopsStartUpAndNamesItself() {
    for (String wrong :
        List.of(
            "freshet.caches.item.tll=5m",
            "freshet.caches.item.ttl=0s",
            "freshet.defaults.jitter=2",
            "freshet.sync-window=1s",
            "freshet.namespace=a b",
            "freshet.store=nonsense")) {
      assertThatThrownBy(() -> start(wrong)).hasStackTraceContaining(wrong.split("=")[0]);
    }
    assertThatThrownBy(() -> Apps.start(List.of(Apps.Bare.class, Misannotated.class)))
        .hasStackTraceContaining("@CacheEach on");
  }

  @Test
  void applicationsOwnCacheManagerIsKeptAndPointedOut() {
    try (var app = Apps.start(List.of(Apps.Bare.class, OwnManager.class, Service.class))) {
      app.getBean(Service.class).find("a");
      assertThat(app.getBean(ConcurrentMapCacheManager.class).getCache("item").get("a"))
          .isNotNull();
      assertThat(Apps.LOG).anyMatch(line -> line.contains("own CacheManager: [own]"));
    }
  }

  @Test
  void routersTargetsAreWrapped() throws SQLException {
    try (var app = Apps.start(List.of(Apps.Bare.class, Routed.class))) {
      AbstractRoutingDataSource router = app.getBean(AbstractRoutingDataSource.class);
      assertThat(router.isWrapperFor(FreshetDataSource.class)).isTrue();
      assertThat(
              new JdbcTemplate(router)
                  .queryForObject("select count(*) from freshet_outbox", Integer.class))
          .isZero();
    }
  }

  @Test
  void queuedWritesReachTheDatabaseBeforeItsPoolCloses() {
    var outside = new JdbcTemplate(new DriverManagerDataSource(Pooled.URL));
    outside.execute("create table likes (id bigint primary key, total bigint)");
    try (var app = Apps.start(List.of(Apps.Bare.class, Pooled.class), "freshet.store=embedded:")) {
      CounterColumn<Long> column =
          CounterColumn.of(app.getBean(DataSource.class), "likes", "id", "total");
      app.getBean(Freshet.class)
          .counter("likes", Long.class, column, new QueueOptions().acceptLoss())
          .add(1L, 3);
    }
    assertThat(outside.queryForList("select total from likes", Long.class)).containsExactly(3L);
  }

  @Test
  void loadInATransactionThatIsNotWatchedIsNotStored() {
    try (var app =
        Apps.start(
            List.of(Apps.Bare.class, Pooled.class, Service.class), "freshet.jdbc.exclude=pool")) {
      new TransactionTemplate(new DataSourceTransactionManager(app.getBean(DataSource.class)))
          .executeWithoutResult(status -> app.getBean(Service.class).find("a"));
      assertThat(app.getBean(CacheManager.class).getCache("item").get("a")).isNull();
    }
  }

  @Test
  void killedRedisFailsNeitherCallsNorHealth() {
    try (var redis = RedisServer.start();
        var app = start("freshet.store=" + redis.uri())) {
      app.getBean(Service.class).find("a");
      redis.kill();
      app.getBean(CacheManager.class).getCache("item").evict("a");
      assertThat(app.getBean(Service.class).find("a")).isEqualTo("a");
      Object indicator = app.getBean("freshetHealthIndicator");
      Method health = ReflectionUtils.findMethod(indicator.getClass(), "health");
      ReflectionUtils.makeAccessible(health);
      assertThat(ReflectionUtils.invokeMethod(health, indicator))
          .asString()
          .startsWith("UP")
          .contains("unreachable");
    }
  }

  private static ConfigurableApplicationContext start(String... properties) {
    return Apps.start(List.of(Apps.Bare.class, Service.class), properties);
  }
}
