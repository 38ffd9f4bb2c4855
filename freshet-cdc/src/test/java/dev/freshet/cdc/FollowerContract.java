package dev.freshet.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.error.FreshetException;
import dev.freshet.servers.ChildJvm;
import dev.freshet.servers.FaultyProxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What a follower does on every database. */
abstract class FollowerContract extends Rig {
  record Seat(int block, String code) {}

  /** Makes the change log carry the old values of all of a table's columns. */
  abstract void logOldRows(String table) throws SQLException;

  abstract String binaryType();

  abstract String binaryLiteral(String hex);

  /** Destroys the part of the change log that a stopped follower would need. */
  abstract void losePosition() throws SQLException;

  /** Makes commits wait for a standby that never answers, after they have been logged. */
  abstract void holdCommits() throws SQLException;

  abstract void releaseCommits() throws SQLException;

  abstract boolean isCommitHeld() throws SQLException;

  /** Creates a user who may only read the product table. */
  abstract void createReader(String name, String password) throws SQLException;

  @Test
  void everyKindOfChangeInvalidatesItsOldAndNewKeysAndNoOthers() throws SQLException {
    Freshet freshet = node;
    // sample: cdc-follower
    Follower follower =
        Follower.of(url) // jdbc:postgresql://localhost/shop?user=freshet&password=...
            .map(Mapping.from("product", "id").toKey("product"))
            .start(freshet);
    // end sample
    following(follower);
    Cache<Long, String> elsewhere = products(node(redis()));
    warm(products, 1L, 2L, 3L, 4L, 5L);
    warm(elsewhere, 1L);

    run("UPDATE product SET name = 'new' WHERE id = 1");
    awaitValue(products, 1L, "new");
    awaitValue(elsewhere, 1L, "new");

    run("INSERT INTO product VALUES (4, 'four', 7)");
    awaitValue(products, 4L, "four");

    run("UPDATE product SET id = 5 WHERE id = 2");
    awaitValue(products, 2L, null);
    awaitValue(products, 5L, "two");

    run("DELETE FROM product WHERE id = 1");
    awaitValue(products, 1L, null);
    assertCached(products, 3L);

    run("TRUNCATE TABLE product");
    awaitValue(products, 3L, null);
    assertThat(follower.stats().changes()).isGreaterThanOrEqualTo(5);
    assertThat(follower.stats().lag()).isPositive();
  }

  @Test
  void tagsOfTheOldAndTheNewRowAreInvalidated() throws SQLException {
    logOldRows("product");
    Cache<String, String> counts =
        node.cache("count", String.class, String.class)
            .keyTags(category -> List.of("category:" + category))
            .build(
                c ->
                    load(
                        "SELECT count(*) FROM product WHERE coalesce(category, 0) = "
                            + c.replace("null", "0")));
    Cache<String, String> newest =
        node.cache("newest", String.class, String.class)
            .build(any -> load("SELECT max(id) FROM product"));
    follow(
        Mapping.from("product", "CATEGORY").toTag("category:"),
        Mapping.from("product").toWholeCache("newest"));
    warm(counts, "7", "8", "9", "null");
    warm(newest, "any");

    run("UPDATE product SET category = 8 WHERE id = 1");
    awaitValue(counts, "7", "0");
    awaitValue(counts, "8", "2");

    run("INSERT INTO product VALUES (4, 'four', NULL)");
    awaitValue(counts, "null", "1");
    awaitValue(newest, "any", "4");
    assertCached(counts, "7");
    assertCached(counts, "9");
  }

  @Test
  void columnsNameTheEntriesOfTheKeysThatApplicationsUse() throws SQLException {
    var uuid = UUID.fromString("123e4567-e89b-12d3-a456-426614174000");
    run(
        "CREATE TABLE ticket (id smallint PRIMARY KEY, big bigint, uid uuid, code char(5), label"
            + " varchar(9), odd varchar(9), price decimal(8,3), whole decimal(20,0), born date, raw %s, note int)"
                .formatted(binaryType()),
        "INSERT INTO ticket VALUES (7, -9000000000, '%s', 'A', '42', 'é,(%%', 1.5, 12, '2024-02-29', %s, 0)"
            .formatted(uuid, binaryLiteral(uuid.toString().replace("-", ""))));
    logOldRows("ticket");
    Map<String, List<Object>> keys =
        Map.of(
            "id", List.of(7, 7L, "7"),
            "big", List.of(-9_000_000_000L),
            "uid", List.of(uuid, uuid.toString()),
            "code", List.of("A", sql.text("SELECT code FROM ticket")),
            "label", List.of("42", 42L),
            "odd", List.of("é,(%"),
            "price",
                List.of(new BigDecimal("1.5"), new BigDecimal("1.50"), new BigDecimal("1.500")),
            "whole", List.of(12L, BigInteger.valueOf(12), new BigDecimal("12")),
            "born", List.of(LocalDate.of(2024, 2, 29)),
            "raw", List.of(uuid));
    List<Mapping> mappings = new ArrayList<>();
    List<Supplier<String>> reads = new ArrayList<>();
    keys.forEach(
        (column, all) -> {
          for (Object key : all) {
            for (Class<?> declared : List.of(key.getClass(), Object.class)) {
              String cache = column + ":" + reads.size();
              mappings.add(Mapping.from("ticket", column).toKey(cache));
              reads.add(readerOfNote(cache, declared, key));
            }
          }
        });
    mappings.add(Mapping.from("ticket", "id", "code").toKey("record"));
    reads.add(readerOfNote("record", Seat.class, new Seat(7, "A")));
    mappings.add(Mapping.from("ticket", "id", "label").toKey("list"));
    reads.add(readerOfNote("list", List.class, List.of(7L, "42")));
    mappings.add(Mapping.from("ticket", "id", "label").toKey("array"));
    reads.add(readerOfNote("array", Object.class, new Object[] {7, "42"}));
    // sample: cdc-function
    Mapping seats =
        Mapping.from("ticket", "id", "label")
            .toKey(
                "seat",
                Seat.class,
                row -> new Seat(row.get("id", Integer.class), row.get("label", String.class)));
    // end sample
    mappings.add(seats);
    reads.add(readerOfNote("seat", Seat.class, new Seat(7, "42")));
    Follower follower = follow(mappings.toArray(Mapping[]::new));
    assertThat(reads.stream().map(Supplier::get)).containsOnly("0");
    int loaded = loads.get();
    assertThat(reads.stream().map(Supplier::get)).containsOnly("0");
    assertThat(loads).hasValue(loaded);

    run("UPDATE ticket SET note = 1");

    eventually(() -> assertThat(reads.stream().map(Supplier::get)).containsOnly("1"));
    assertThat(follower.stats().widenings()).as("only that of the first start").isOne();
  }

  private <K> Supplier<String> readerOfNote(String name, Class<K> declared, Object key) {
    Cache<K, String> cache =
        node.cache(name, declared, String.class).build(unused -> load("SELECT note FROM ticket"));
    return () -> cache.get(declared.cast(key));
  }

  @Test
  void aRowWhoseKeyCannotBeToldInvalidatesEverythingItCouldMean() throws SQLException {
    run("CREATE TABLE reading (at timestamp(6) PRIMARY KEY, amount int)");
    Cache<String, String> tagged =
        node.cache("tagged", String.class, String.class)
            .keyTags(List::of)
            .build(tag -> load("SELECT count(*) FROM reading"));
    follow(
        Mapping.from("reading", "at").toKey("product"),
        Mapping.from("reading", "at").toTags(row -> List.of(row.get("at", String.class))));
    warm(products, 1L);
    warm(tagged, "any");

    run(
        "UPDATE product SET name = 'new' WHERE id = 1",
        "INSERT INTO reading VALUES ('2024-02-29 10:00:00', 1)");

    awaitValue(products, 1L, "new");
    awaitValue(tagged, "any", "1");
  }

  @Test
  void aFirstStartAndALostPositionInvalidateTheMappedCaches() throws SQLException {
    warm(products, 1L);
    run("UPDATE product SET name = 'before' WHERE id = 1");
    follow(PRODUCT).close();
    warm(products, 1L);
    assertThat(products.get(1L)).isEqualTo("before");

    run("UPDATE product SET name = 'lost' WHERE id = 1");
    losePosition();
    follow(PRODUCT);

    assertThat(products.get(1L)).isEqualTo("lost");
  }

  @Test
  void aStandbyTakesOverFromAKilledFollowerAndDeliversWhatItHadRead() throws SQLException {
    FaultyProxy proxy = proxyToRedis();
    ChildJvm active =
        closing(
            FollowerProcess.start(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                url,
                proxy.route(redis()),
                namespace));
    Follower standby = closing(builder(url, PRODUCT).start(node(redis())));
    assertThat(standby.stats().state()).isEqualTo(Follower.State.STANDING_BY);
    warm(products, 1L, 2L, 3L);

    proxy.refuse();
    proxy.cut();
    run("UPDATE product SET name = 'read' WHERE id = 1");
    FollowerProcess.awaitState(active, Follower.State.RETRYING);
    active.kill();
    run("UPDATE product SET name = 'unread' WHERE id = 2");
    awaitState(standby, Follower.State.FOLLOWING);

    assertThat(products.get(1L)).isEqualTo("read");
    assertThat(products.get(2L)).isEqualTo("unread");
    assertCached(products, 3L);
  }

  @Test
  void losingTheStoreAndThenTheDatabaseLosesNothing() throws SQLException {
    FaultyProxy toStore = proxyToRedis();
    FaultyProxy toDatabase = closing(FaultyProxy.to(server().port()));
    Follower follower =
        following(builder(toDatabase.route(url), PRODUCT).start(node(toStore.route(redis()))));
    warm(products, 1L, 2L, 3L);

    toStore.drop();
    run("UPDATE product SET name = 'new' WHERE id = 1");
    awaitState(follower, Follower.State.RETRYING);
    assertThat(products.get(1L)).isEqualTo("old");
    toStore.heal();
    awaitValue(products, 1L, "new");
    awaitState(follower, Follower.State.FOLLOWING);

    toDatabase.cut();
    run("UPDATE product SET name = 'newer' WHERE id = 2");
    awaitValue(products, 2L, "newer");
    assertCached(products, 3L);
  }

  @Test
  void aCommitThatIsLoggedBeforeItIsVisibleDoesNotLetTheOldRowBackIn() throws Exception {
    Follower follower = follow(PRODUCT);
    warm(products, 1L);
    Sql writer = connect();
    var update =
        new FutureTask<>(
            () -> {
              writer.run("UPDATE product SET name = 'new' WHERE id = 1");
              return null;
            });
    holdCommits();
    try {
      new Thread(update).start();
      eventually(() -> assertThat(isCommitHeld()).isTrue());
      // By now the follower has met the commit, or its beat could not be so late.
      eventually(
          () -> {
            assertThat(products.get(1L)).isEqualTo("old");
            assertThat(follower.stats().lag()).isGreaterThan(Duration.ofMillis(500));
          });
      products.invalidate(1L);
      warm(products, 1L);
      assertThat(products.get(1L)).isEqualTo("old");
    } finally {
      releaseCommits();
    }
    update.get();

    awaitValue(products, 1L, "new");
  }

  @Test
  void aChangeOfDefinitionInvalidatesAndFollowingGoesOn() throws SQLException {
    Cache<Long, String> widths =
        node.cache("width", Long.class, String.class)
            .build(id -> "" + sql.rows("SELECT * FROM product WHERE id = " + id).get(0).size());
    Follower follower = follow(PRODUCT, Mapping.from("product", "id").toKey("width"));
    assertThat(widths.get(1L)).isEqualTo("3");

    run("ALTER TABLE product ADD COLUMN stock int DEFAULT 5");
    awaitValue(widths, 1L, "4");

    run("ALTER TABLE product RENAME TO retired");
    awaitState(follower, Follower.State.RETRYING);
    eventually(
        () -> assertThat(follower.stats().problem().orElseThrow()).contains("no table product"));
    run(
        "CREATE TABLE product (name varchar(50), id int PRIMARY KEY)",
        "INSERT INTO product VALUES ('again', 1)");
    awaitState(follower, Follower.State.FOLLOWING);
    warm(products, 1L);
    run("UPDATE product SET name = 'new' WHERE id = 1");
    awaitValue(products, 1L, "new");
  }

  @Test
  void theFixesThatItAsksForAreEnough() throws SQLException {
    String user = "reader" + url.replaceAll(".*/test(\\d+).*", "$1");
    createReader(user, "p&ss word");
    List<String> fixes = new ArrayList<>();

    followAfterFixes(
        builder(url, PRODUCT, Mapping.from("product", "category").toTag("c:"))
            .user(user)
            .password("p&ss word"),
        fixes);

    assertThat(String.join("\n", fixes)).contains("REPLICATION", Bookmark.TABLE);
    warm(products, 1L);
    run("UPDATE product SET name = 'new' WHERE id = 1");
    awaitValue(products, 1L, "new");
  }

  @Test
  void wrongNamesAndPasswordsAreRefused() {
    assertRefused(builder(url, Mapping.from("prodcut", "id").toKey("p")), "no table prodcut");
    assertRefused(builder(url, Mapping.from("product", "di").toKey("p")), "id, name, category");
    assertThatThrownBy(() -> builder(url, PRODUCT).password("s3cret").start(node))
        .isInstanceOf(FreshetException.class)
        .hasMessageContaining("Could not use database")
        .hasMessageNotContaining("s3cret");
  }
}
