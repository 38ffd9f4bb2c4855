package dev.freshet.spring.db;

import static dev.freshet.spring.Apps.elsewhere;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.freshet.Freshet;
import dev.freshet.spring.Apps;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.ReflectionUtils;

/** A whole Boot application, with JPA, JDBC, MyBatis, Actuator and its own Spring Data Redis. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DatabaseTest {
  /** Transactions come first, which would put their advice outside the cache's. */
  @EnableTransactionManagement(proxyTargetClass = true)
  static class Transactions {}

  @EnableCaching
  @EnableAutoConfiguration
  @Import(Shop.class)
  static class Application {}

  private final ConfigurableApplicationContext app =
      Apps.start(
          List.of(Transactions.class, Application.class),
          "spring.datasource.url=jdbc:h2:mem:shop;DB_CLOSE_DELAY=-1",
          "spring.datasource.type=" + SpiedPool.class.getName(),
          "spring.jpa.hibernate.ddl-auto=create",
          "spring.data.redis.repositories.enabled=false",
          "spring.jmx.enabled=true",
          "management.endpoints.jmx.exposure.include=caches,health",
          "freshet.timeout=5s");
  private final Shop shop = app.getBean(Shop.class);
  private final Products products = app.getBean(Products.class);
  private final JdbcTemplate jdbc = app.getBean(JdbcTemplate.class);
  private final TransactionTemplate transaction = app.getBean(TransactionTemplate.class);

  @BeforeEach
  void reset() {
    jdbc.update("merge into product (id, price) key (id) values (1, 10), (2, 20)");
    jdbc.update("merge into basket (id, owner) key (id) values (1, 'ann')");
    jdbc.update("merge into line (id, basket_id) key (id) values (1, 1), (2, 1)");
    CacheManager manager = app.getBean(CacheManager.class);
    manager.getCacheNames().forEach(name -> manager.getCache(name).clear());
    Shop.LOADS.set(0);
  }

  @AfterAll
  void stop() {
    app.close();
  }

  @Test
  void hitOpensNoTransactionAndTakesNoConnection() {
    shop.price(1);
    int taken = SpiedPool.TAKEN.get();
    assertThat(shop.price(1)).isEqualTo(10);
    assertThat(SpiedPool.TAKEN.get()).isEqualTo(taken).isPositive();
  }

  @Test
  void everyKindOfEvictionIsOpenBeforeItsCommit() {
    PriceMapper mapper = app.getBean(PriceMapper.class);
    List<Consumer<Integer>> writes =
        List.of(
            price -> shop.setPrice(1, price),
            price -> shop.putPrice(1, price),
            price -> shop.setPriceReturningId(1, price),
            price -> shop.setPriceCommittingInside(1, price, transaction),
            price -> products.save(product(price)),
            price -> transaction.executeWithoutResult(status -> shop.setPrice(1, price)),
            price -> transaction.executeWithoutResult(status -> shop.setPriceAlone(1, price)),
            price -> transaction.executeWithoutResult(status -> mapper.setPrice(1, price)),
            this::setPriceOnALazyConnection);
    for (int i = 0; i < writes.size(); i++) {
      int price = 100 + i;
      shop.price(1);
      var seen = new AtomicInteger();
      SpiedPool.AFTER_COMMIT.set(
          () ->
              elsewhere(
                  () -> {
                    shop.evict(2); // Returns once this instance has seen all earlier marks.
                    return seen.getAndSet(shop.price(1));
                  }));
      writes.get(i).accept(price);
      assertThat(seen).as("just after the commit of write %d", i).hasValue(price);
      assertThat(mapper.price(1)).isEqualTo(shop.price(1)).isEqualTo(price);
    }
  }

  private void setPriceOnALazyConnection(int price) {
    var lazy = new LazyConnectionDataSourceProxy(app.getBean(DataSource.class));
    new TransactionTemplate(new DataSourceTransactionManager(lazy))
        .executeWithoutResult(
            status -> {
              shop.evict(1);
              new JdbcTemplate(lazy).update("update product set price = ? where id = 1", price);
              assertThat(elsewhere(() -> shop.price(1))).isNotEqualTo(price);
            });
  }

  @Test
  void readBetweenEvictionAndCommitLeavesNothingStale() {
    transaction.executeWithoutResult(
        status -> {
          shop.setPrice(1, 11);
          assertThat(elsewhere(() -> shop.price(1))).isEqualTo(10);
        });
    assertThat(elsewhere(() -> shop.price(1))).isEqualTo(11);
  }

  @Test
  void manyEvictionsInATransactionAreOneWrite() {
    long before = app.getBean(Freshet.class).stats().writes();
    transaction.executeWithoutResult(
        status -> LongStream.of(1, 2, 1).forEach(id -> shop.setPrice(id, 5)));
    assertThat(app.getBean(Freshet.class).stats().writes()).isEqualTo(before + 1);
  }

  @Test
  void rolledBackWriteIsSeenByItsTransactionAlone() {
    shop.price(1);
    transaction.executeWithoutResult(
        status -> {
          shop.putPrice(1, 11);
          assertThat(shop.price(1)).isEqualTo(11);
          assertThat(elsewhere(() -> shop.price(1))).isEqualTo(10);
          status.setRollbackOnly();
        });
    assertThat(shop.price(1)).isEqualTo(10);
  }

  @Test
  void unflushedChangeWithNoEvictionIsNotStored() {
    transaction.executeWithoutResult(
        status -> {
          products.findById(1L).orElseThrow().price = 11;
          assertThat(shop.price(1)).isEqualTo(11);
          status.setRollbackOnly();
        });
    assertThat(shop.price(1)).isEqualTo(10);
  }

  @Test
  void innerCommitSurvivesTheOuterRollback() {
    shop.price(1);
    transaction.executeWithoutResult(
        status -> {
          shop.setPriceAlone(1, 11);
          assertThat(elsewhere(() -> shop.price(1))).isEqualTo(11);
          status.setRollbackOnly();
        });
    assertThat(shop.price(1)).isEqualTo(11);
  }

  @Test
  void evictionAboutAnEarlierCommitSurvivesARollback() {
    shop.price(1);
    jdbc.update("update product set price = 11 where id = 1");
    transaction.executeWithoutResult(
        status -> {
          shop.evict(1);
          jdbc.update("update product set price = 21 where id = 2");
          status.setRollbackOnly();
        });
    assertThat(shop.price(1)).isEqualTo(11);
  }

  @Test
  void unwatchedTransactionKeepsItsEvictionPastAWatchedOneInsideIt() {
    DataSource bare = unwatched();
    new TransactionTemplate(new DataSourceTransactionManager(bare))
        .executeWithoutResult(
            status -> {
              new JdbcTemplate(bare).update("update product set price = 11 where id = 1");
              try (Connection inner = app.getBean(DataSource.class).getConnection()) {
                inner.setAutoCommit(false);
                shop.evict(1);
                inner.commit();
              } catch (SQLException e) {
                throw new AssertionError(e);
              }
              assertThat(elsewhere(() -> shop.price(1))).isEqualTo(10);
            });
    assertThat(shop.price(1)).isEqualTo(11);
  }

  @Test
  void evictionDoesNotWaitForASuspendedTransaction() {
    shop.price(1);
    var bare = new JdbcTemplate(unwatched());
    transaction.executeWithoutResult(
        status -> {
          shop.evictApart(1, () -> bare.update("update product set price = 11 where id = 1"));
          assertThat(elsewhere(() -> shop.price(1))).isEqualTo(11);
        });
  }

  @Test
  void commitBeforeTheResultIsKnownIsRepairedIfTheMethodNeverReturns() {
    shop.price(1);
    shop.evictResult(
        () -> {
          jdbc.update("update product set price = 11 where id = 1");
          // In place of waiting for the delay.
          new JdbcTemplate(unwatched()).update("update freshet_outbox set due_at = 0");
          await().until(() -> shop.price(1) == 11);
          return 1;
        });
  }

  @Test
  void commitBeforeTheResultIsKnownEvictsOnlyItsKey() {
    LongStream.of(1, 2).forEach(shop::price);
    shop.evictResult(() -> jdbc.update("update product set price = 11 where id = 1"));
    assertThatThrownBy(() -> shop.evictResult(() -> jdbc.update("update product set id = 1")))
        .isInstanceOf(DuplicateKeyException.class);

    assertThat(List.of(shop.price(1), shop.price(2))).containsExactly(11, 20);
    assertThat(Shop.LOADS).hasValue(3);
    assertThat(jdbc.queryForObject("select count(*) from freshet_outbox", Integer.class)).isZero();
  }

  @Test
  void methodThatCommitsAndThenThrowsEvictsWithoutItsResult() {
    shop.price(1);
    assertThatThrownBy(
            () ->
                shop.evictResult(
                    () -> {
                      jdbc.update("update product set price = 11 where id = 1");
                      throw new IllegalStateException("no mail");
                    }))
        .hasMessage("no mail");
    assertThat(shop.price(1)).isEqualTo(11);
  }

  @Test
  void exceptionThatCommitsEvictsWithoutTheResultAndOneThatRollsBackDoesNot() {
    shop.price(1);
    assertThatThrownBy(() -> shop.setPriceAndThrow(1, 11, new IllegalStateException("unchecked")))
        .hasMessage("unchecked");
    assertThat(shop.price(1)).isEqualTo(10);
    assertThat(Shop.LOADS).hasValue(1);

    assertThatThrownBy(() -> shop.setPriceAndThrow(1, 12, new Exception("checked")))
        .hasMessage("checked");
    assertThat(shop.price(1)).isEqualTo(12);
  }

  @Test
  void putThatIsRolledBackWithoutAnExceptionIsNotStored() {
    assertThat(shop.tryPrice(1, 11)).isEqualTo(11);
    assertThat(shop.price(1)).isEqualTo(10);
  }

  @Test
  void ofTwoWritersThatPutBlindlyTheSlowerLeavesNoOlderRow() {
    Cache blind = app.getBean(CacheManager.class).getCache("blind");
    blind.clear();
    for (int price : List.of(11, 12)) {
      jdbc.update("update product set price = ? where id = 1", price);
      blind.put(1L, price);
      assertThat(blind.get(1L).get()).isEqualTo(price);
    }

    jdbc.update("update product set price = 13 where id = 1");
    elsewhere(
        () -> {
          jdbc.update("update product set price = 14 where id = 1");
          blind.put(1L, 14);
          return blind.get(1L).get();
        });
    blind.put(1L, 13);

    assertThat(blind.get(1L)).isNull();
  }

  @Test
  void putAfterAMissInAnUnwatchedSnapshotIsNotStored() {
    Cache cache = app.getBean(CacheManager.class).getCache("price");
    DataSource bare = unwatched();
    var snapshot = new TransactionTemplate(new DataSourceTransactionManager(bare));
    int old =
        snapshot.execute(
            status -> {
              int price =
                  new JdbcTemplate(bare)
                      .queryForObject("select price from product where id = 1", Integer.class);
              elsewhere(() -> shop.setPriceReturningId(1, 11));
              assertThat(cache.get(1L)).isNull();
              return price;
            });
    cache.put(1L, old);
    assertThat(shop.price(1)).isEqualTo(11);
  }

  private static DataSource unwatched() {
    return new DriverManagerDataSource("jdbc:h2:mem:shop", "sa", "");
  }

  @Test
  void nestedRollbackKeepsTheOuterEviction() {
    var manager = new DataSourceTransactionManager(app.getBean(DataSource.class));
    var nested = new TransactionTemplate(manager);
    nested.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    PriceMapper mapper = app.getBean(PriceMapper.class);
    shop.price(1);
    new TransactionTemplate(manager)
        .executeWithoutResult(
            outer -> {
              mapper.setPrice(1, 11);
              nested.executeWithoutResult(
                  inner -> {
                    mapper.setPrice(1, 12);
                    inner.setRollbackOnly();
                  });
            });
    assertThat(shop.price(1)).isEqualTo(11);
  }

  @Test
  void putIsStoredAndAFailedEvictionLeavesTheCacheUsable() {
    assertThatThrownBy(shop::refuse).isInstanceOf(IllegalArgumentException.class);
    shop.putPrice(1, 11);
    assertThat(shop.price(1)).isEqualTo(11);
    assertThat(Shop.LOADS).hasValue(0);
  }

  @Test
  void openInViewDoesNotStoreAnEntityLoadedBeforeAWrite() {
    inView(
        entities -> {
          entities.find(Product.class, 1L);
          elsewhere(() -> shop.setPriceReturningId(1, 11));
          assertThat(shop.price(1)).isEqualTo(10);
        });
    assertThat(shop.price(1)).isEqualTo(11);
  }

  @Test
  void openInViewStillFillsTheCache() {
    shop.price(2);
    shop.putPrice(2, 21); // Syncs, so that the view is known to be younger than the set-up.
    inView(
        entities -> {
          entities.find(Product.class, 1L);
          shop.price(1);
        });
    shop.price(1);
    assertThat(Shop.LOADS).hasValue(2);
  }

  @Test
  void setterOnACachedEntityReachesTheDatabaseWarmOrCold() {
    products.findById(1L);
    int taken = SpiedPool.TAKEN.get();
    products.findById(1L).orElseThrow().price = 99;
    assertThat(products.findById(1L).orElseThrow().price).isEqualTo(10);
    assertThat(SpiedPool.TAKEN.get()).isEqualTo(taken);

    transaction.executeWithoutResult(status -> products.findById(1L).orElseThrow().price = 11);
    assertThat(storedPrice()).isEqualTo(11);
    inView(
        entities -> {
          products.findById(1L).orElseThrow().price = 12;
          transaction.executeWithoutResult(status -> {});
        });
    assertThat(storedPrice()).isEqualTo(12);
    assertThat(Apps.LOG).filteredOn(line -> line.contains("Product is a JPA entity")).hasSize(1);
  }

  @Test
  void valueBuiltFromABypassedEntityIsCachedAndDependsOnIt() {
    assertThat(shop.label(1)).isEqualTo(shop.label(1));
    assertThat(Shop.LOADS).hasValue(1);
    products.save(product(11));
    assertThat(shop.label(1)).isEqualTo("$11");
  }

  @Test
  void editedEntityKeepsItsChildren() {
    shop.basket(1);
    Basket basket = shop.basket(1);
    basket.owner = "bob";
    transaction.executeWithoutResult(status -> app.getBean(EntityManager.class).merge(basket));
    assertThat(
            jdbc.queryForList(
                "select owner from line join basket b on b.id = basket_id", String.class))
        .containsExactly("bob", "bob");
    assertThat(Apps.LOG).anyMatch(line -> line.contains("Cannot cache Basket.lines"));
  }

  @Test
  void lazyProxyIsFoundWhenStoring() {
    shop.line(1);
    assertThat(Apps.LOG).anyMatch(line -> line.contains("Cannot cache Line.basket"));
  }

  @Test
  void poolIsStillWhatItWas() throws SQLException {
    assertThat(app.getBean(SpiedPool.class).getJdbcUrl()).startsWith("jdbc:h2");
    assertThat(app.getBean(DataSource.class).unwrap(HikariDataSource.class).isRunning()).isTrue();
    assertThat(app.getBean(MeterRegistry.class).get("hikaricp.connections").gauge().value())
        .isPositive();
    assertThat(jdbc.queryForObject("select count(*) from freshet_outbox", Integer.class)).isZero();
  }

  @Test
  void actuatorShowsMetersSpansHealthAndCaches() {
    List<String> spans = new CopyOnWriteArrayList<>();
    ObservationHandler<Observation.Context> recorder = context -> spans.add(context.getName());
    app.getBean(ObservationRegistry.class).observationConfig().observationHandler(recorder);
    FunctionCounter hits =
        app.getBean(MeterRegistry.class)
            .get("cache.gets")
            .tags("cache", "price", "result", "hit")
            .functionCounter();
    double before = hits.count();
    shop.setPrice(1, 11);
    shop.price(1);
    shop.price(1);

    assertThat(hits.count()).isEqualTo(before + 1);
    assertThat(spans).containsExactly("freshet.write", "freshet.load");
    assertThat(call(call(app.getBean("healthEndpoint"), "health"), "getStatus")).hasToString("UP");
    assertThat(call(app.getBean("freshetHealthIndicator"), "health")).asString().contains("in use");
    Map<?, ?> managers =
        (Map<?, ?>) call(call(app.getBean("cachesEndpoint"), "caches"), "getCacheManagers");
    assertThat(call(managers.get("cacheManager"), "getCaches"))
        .asString()
        .contains("price", "label");
  }

  /** Actuator's classes are in other packages in each Boot. */
  private static Object call(Object target, String name) {
    Method method = ReflectionUtils.findMethod(target.getClass(), name);
    ReflectionUtils.makeAccessible(method);
    return ReflectionUtils.invokeMethod(method, target);
  }

  /** What the open-in-view interceptor does around a request. */
  private void inView(Consumer<EntityManager> request) {
    EntityManagerFactory factory = app.getBean(EntityManagerFactory.class);
    try (EntityManager entities = factory.createEntityManager()) {
      TransactionSynchronizationManager.bindResource(factory, new EntityManagerHolder(entities));
      request.accept(entities);
    } finally {
      TransactionSynchronizationManager.unbindResource(factory);
    }
  }

  private int storedPrice() {
    return jdbc.queryForObject("select price from product where id = 1", Integer.class);
  }

  private static Product product(int price) {
    var product = new Product();
    product.id = 1;
    product.price = price;
    return product;
  }
}
