package dev.freshet.testkit;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import dev.freshet.FreshetBuilder;
import dev.freshet.Loader;
import dev.freshet.Profile;
import dev.freshet.Writer;
import dev.freshet.behind.QueueOptions;
import dev.freshet.monitor.Event;
import dev.freshet.monitor.Event.StaleEntry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditTest {
  private static final Duration LONG_ENOUGH = ofSeconds(7);

  record Product(String name, long price) {}

  record Sku(List<String> parts) {}

  @RegisterExtension final FreshetExtension nodes = new FreshetExtension();

  private final Map<Long, Product> rows = new ConcurrentHashMap<>(Map.of(1L, lamp(10)));
  private final List<Event> events = new CopyOnWriteArrayList<>();
  private final Freshet freshet = nodes.newNode(options -> options.listener(events::add));

  private static Product lamp(long price) {
    return new Product("Lamp", price);
  }

  private static CacheBuilder<Long, Product> products(Freshet node) {
    return node.cache("product", Long.class, Product.class);
  }

  private List<StaleEntry> alarms() {
    return events.stream().filter(StaleEntry.class::isInstance).map(e -> (StaleEntry) e).toList();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 100})
  void findsAndRepairsAWriteThatBypassedTheCache(int nearSize) throws Exception {
    Cache<Long, Product> audited = products(freshet).nearSize(nearSize).audit(5).build(rows::get);
    Cache<Long, Product> other = products(nodes.newNode()).build(rows::get);
    audited.get(1L);
    other.get(1L);
    nodes.advance(ofSeconds(20));
    assertThat(events).isEmpty();

    rows.put(1L, lamp(12));
    nodes.advance(LONG_ENOUGH);

    assertThat(alarms()).hasSize(1);
    StaleEntry alarm = alarms().get(0);
    assertThat(alarm).isEqualTo(new StaleEntry("product", "1", alarm.age(), List.of("price")));
    assertThat(alarm.age()).isBetween(ofSeconds(25), ofSeconds(26));
    assertThat(audited.stats().staleFound()).isEqualTo(1);
    assertThat(List.of(audited.get(1L), other.get(1L))).containsOnly(lamp(12));
  }

  @Test
  void theManualsSampleReportsToItsListener() throws Exception {
    List<String> alerts = new CopyOnWriteArrayList<>();
    Loader<Long, Product, RuntimeException> loader = rows::get;
    Consumer<FreshetBuilder> options =
        builder -> {
          // sample: audit-listener
          builder.listener(
              event -> {
                if (event instanceof Event.StaleEntry stale) {
                  alerts.add(stale.cache() + " " + stale.key() + " " + stale.fields());
                }
              });
          // end sample
        };
    Freshet freshet = nodes.newNode(options);
    // sample: audit
    Cache<Long, Product> products =
        freshet.cache("product", Long.class, Product.class).audit(5).build(loader);
    // end sample
    products.get(1L);

    rows.put(1L, lamp(12));
    nodes.advance(LONG_ENOUGH);

    assertThat(alerts).containsExactly("product 1 [price]");
  }

  @Test
  void findsRowsThatCameOrWent() throws Exception {
    Cache<Long, Product> cache = products(freshet).audit(5).build(rows::get);
    cache.getAll(List.of(1L, 2L));

    rows.put(2L, rows.remove(1L));
    nodes.advance(LONG_ENOUGH);

    assertThat(alarms())
        .map(alarm -> alarm.key() + alarm.fields())
        .containsExactlyInAnyOrder("1[(deleted)]", "2[(inserted)]");
  }

  @Test
  void reloadsKeysThatAreNearUnderTheirText() throws Exception {
    var price = new AtomicLong();
    var cache = freshet.cache("sku", Sku.class, Long.class).audit(5).build(sku -> price.get());
    cache.get(new Sku(List.of("a", "b")));

    price.set(1);
    nodes.advance(LONG_ENOUGH);

    assertThat(alarms())
        .map(alarm -> alarm.key() + alarm.fields())
        .containsOnly("([a,b])[(value)]");
  }

  @Test
  void keepsToItsRateAndGoesThroughEveryKey() throws Exception {
    Map<Long, Integer> loads = new ConcurrentHashMap<>();
    Cache<Long, Product> cache =
        products(freshet)
            .audit(10)
            .build(
                id -> {
                  loads.merge(id, 1, Integer::sum);
                  return lamp(id);
                });
    for (long id = 0; id < 20; id++) {
      cache.get(id);
    }

    nodes.advance(ofSeconds(4));

    assertThat(cache.stats().audits()).isEqualTo(40);
    assertThat(loads.values()).containsOnly(3);
  }

  @Test
  void waitsForAnInvalidationThatFollowsItsCommit() throws Exception {
    Cache<Long, Product> cache = products(freshet).audit(5).build(rows::get);
    Cache<Long, Product> writer = products(nodes.newNode()).build(rows::get);

    for (long price = 11; price < 15; price++) {
      cache.get(1L);
      rows.put(1L, lamp(price));
      nodes.advance(ofSeconds(4));
      writer.invalidate(1L);
    }

    assertThat(cache.stats().audits()).isPositive();
    assertThat(alarms()).isEmpty();
  }

  @Test
  void staysQuietAboutANearCopyThatMaxStalenessAllows() throws Exception {
    Duration staleness = ofSeconds(60);
    Cache<Long, Product> cache =
        products(freshet).maxStaleness(staleness).audit(5).build(rows::get);
    Cache<Long, Product> writer = products(nodes.newNode()).maxStaleness(staleness).build();
    cache.get(1L);

    writer.write(1L, () -> rows.put(1L, lamp(12)));
    nodes.advance(LONG_ENOUGH);

    assertThat(cache.stats().audits()).isPositive();
    assertThat(alarms()).isEmpty();
  }

  @Test
  void staysQuietAboutAWriteThatLandsDuringTheSecondLook() throws Exception {
    Cache<Long, Product> writer = products(nodes.newNode()).build();
    var loads = new AtomicLong();
    Cache<Long, Product> cache =
        products(freshet)
            .audit(5)
            .build(
                id -> {
                  if (loads.incrementAndGet() == 3) {
                    writer.invalidate(id);
                  }
                  return rows.get(id);
                });
    cache.get(1L);

    rows.put(1L, lamp(12));
    nodes.advance(LONG_ENOUGH);

    assertThat(loads).hasValueGreaterThanOrEqualTo(3);
    assertThat(alarms()).isEmpty();
  }

  @Test
  void staysQuietAboutAnInputThatIsAllowedToChangeUnannounced() throws Exception {
    Cache<Long, Product> inner =
        products(freshet).nearSize(0).ttl(ofSeconds(20)).jitter(0).refreshAhead().build(rows::get);
    var outer =
        freshet
            .cache("label", Long.class, String.class)
            .audit(100, ofMillis(10))
            .build(id -> String.valueOf(inner.get(id)));
    outer.get(1L);
    rows.put(1L, lamp(12));

    nodes.advance(ofSeconds(20));

    assertThat(inner.stats().refreshes()).isEqualTo(1);
    assertThat(alarms()).isEmpty();
  }

  @Test
  void staysQuietAboutAWriteThatIsStillQueued() throws Exception {
    Writer<Long, Product> writer =
        new Writer<>() {
          @Override
          public void put(Long id, Product product) {
            rows.put(id, product);
          }

          @Override
          public void remove(Long id) {
            rows.remove(id);
          }
        };
    var slowly = new QueueOptions().maxDelay(ofSeconds(30)).acceptLoss();
    Cache<Long, Product> cache =
        products(nodes.embedded()).writeBehind(writer, slowly).audit(5).build(rows::get);
    cache.put(1L, lamp(12));
    cache.get(1L);

    nodes.advance(LONG_ENOUGH);

    assertThat(rows).containsEntry(1L, lamp(10));
    assertThat(cache.stats().audits()).isPositive();
    assertThat(cache.stats().staleFound()).isZero();
  }

  @Test
  void ignoresFieldsThatDifferOnEveryLoad() throws Exception {
    var loads = new AtomicLong();
    Cache<Long, Product> cache =
        products(freshet)
            .audit(5)
            .build(id -> new Product("Load " + loads.incrementAndGet(), rows.get(id).price()));
    cache.get(1L);
    nodes.advance(LONG_ENOUGH);
    assertThat(alarms()).isEmpty();

    rows.put(1L, lamp(12));
    nodes.advance(LONG_ENOUGH.multipliedBy(2));

    assertThat(alarms()).map(StaleEntry::fields).containsExactly(List.of("price"));
  }

  @Test
  void ignoresASourceThatIsBehindTheCache() throws Exception {
    Cache<Long, Product> cache =
        products(freshet).versionedBy(Product::price).audit(5).build(rows::get);
    cache.get(1L);

    rows.put(1L, lamp(9));
    nodes.advance(LONG_ENOUGH);

    assertThat(cache.stats().loads()).isGreaterThan(2);
    assertThat(alarms()).isEmpty();
  }

  @Test
  void goesOnAfterItsLoaderFails() throws Exception {
    var failing = new AtomicBoolean();
    Cache<Long, Product> cache =
        products(freshet)
            .audit(5)
            .build(
                id -> {
                  if (failing.getAndSet(false)) {
                    throw new IllegalStateException("no connection");
                  }
                  return rows.get(id);
                });
    cache.get(1L);
    failing.set(true);

    rows.put(1L, lamp(12));
    nodes.advance(LONG_ENOUGH);

    assertThat(events).hasAtLeastOneElementOfType(Event.BackgroundFailure.class);
    assertThat(alarms()).hasSize(1);
  }

  @Test
  void refusesAnAuditThatCouldNeverReport() {
    assertThatThrownBy(() -> products(freshet).audit(1).build()).hasMessageContaining("no loader");
    assertThatThrownBy(() -> products(freshet).ttl(ofSeconds(5)).audit(1).build(rows::get))
        .hasMessageContaining("patience");
    assertThatThrownBy(
            () -> products(freshet).profile(Profile.CONFIGURATION).audit(1).build(rows::get))
        .hasMessageContaining("expiry alone");
  }
}
