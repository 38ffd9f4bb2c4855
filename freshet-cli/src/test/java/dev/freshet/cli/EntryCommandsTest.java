package dev.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.Cache;
import dev.freshet.Freshet;
import dev.freshet.cli.Shell.Run;
import dev.freshet.codec.Codec;
import dev.freshet.servers.RedisCluster;
import dev.freshet.servers.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The subcommands caches, inspect, watch and invalidate. */
class EntryCommandsTest {
  private static final RedisServer REDIS = RedisServer.start();

  record Product(String name, long price) {}

  record Seat(int row, String letter) {}

  private final AtomicLong price = new AtomicLong(10);
  private final Shell shell = new Shell(REDIS.uri());
  private final Freshet node = shell.node();
  private final Cache<Long, Product> products = products(node);

  private Cache<Long, Product> products(Freshet on) {
    return on.cache("product", Long.class, Product.class)
        .jitter(0)
        .keyTags(id -> List.of("category:7"))
        .build(id -> id == 0 ? null : new Product("Lamp", price.get()));
  }

  @AfterEach
  void closeNode() {
    node.close();
  }

  @AfterAll
  static void stopRedis() {
    REDIS.close();
  }

  private String state(String key) throws Exception {
    return shell.run("inspect", "product", key, "--json").json().get("state").asText();
  }

  @Test
  void cachesCountsEachCacheAndShowsAKey() throws Exception {
    products.getAll(LongStream.range(1, 31).boxed().toList());
    node.cache("seat", Seat.class, String.class).build(seat -> "free").get(new Seat(7, "A"));

    Run run = shell.run("caches");

    assertThat(run.out()).containsPattern("product +30 +\\d+\nseat +1 +\\(7,A\\)\nTags: 1\n");
    assertThat(shell.run("caches", "--json").json().at("/caches/0/keys").asInt()).isEqualTo(30);
  }

  @Test
  void inspectShowsTheValueAndWhatItRestsOn() throws Exception {
    products.get(42L);

    Run run = shell.run("inspect", "product", "42", "--json");

    assertThat(run.status()).isZero();
    JsonNode stored = run.json().get("stored");
    assertThat(stored.get("value")).hasToString("{\"name\":\"Lamp\",\"price\":10}");
    assertThat(stored.get("ttlMillis").asLong()).isBetween(500_000L, 600_000L);
    assertThat(stored.get("restsOn"))
        .hasToString("[{\"kind\":\"tag\",\"name\":\"category:7\",\"current\":true}]");
  }

  @Test
  void inspectTellsTheStatesApart() throws Exception {
    products.getAll(List.of(0L, 1L));
    assertThat(state("0")).isEqualTo("no-row");
    assertThat(state("2")).isEqualTo("absent");
    assertThat(products.write(2L, () -> state("2"))).isEqualTo("writing");
    assertThat(products.get(3L, id -> new Product(state("3"), 0)).name()).isEqualTo("loading");

    node.invalidateTag("category:7");

    Run run = shell.run("inspect", "product", "1");
    assertThat(run.out()).contains("invalidated", "tag category:7 (changed)");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void cachedTextCannotDriveTheTerminal() throws Exception {
    String text = "a\033[2J\u009b\u007f\u202eb";
    Codec<String> plain =
        new Codec<>() {
          @Override
          public byte[] encode(String value) {
            return value.getBytes(UTF_8);
          }

          @Override
          public String decode(byte[] bytes) {
            return new String(bytes, UTF_8);
          }
        };
    node.cache("note", String.class, String.class).build(key -> key).get(text);
    node.cache("coded", String.class, String.class).codec(plain).build(key -> key).get(text);
    REDIS.command("SET", shell.namespace + ":stray\033[2J:1", "x");

    for (Run run :
        List.of(
            shell.run("inspect", "note", text),
            shell.run("inspect", "coded", text),
            shell.run("inspect", "note", text, "--json"),
            shell.run("caches"))) {
      assertThat(run.out()).contains("\\u001B[2J").matches("[\\n -~]+");
    }
    assertThat(shell.run("inspect", "note", text, "--json").json().at("/stored/value").asText())
        .isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"product 41 42", "product --all", "--tag category:7"})
  void invalidateReachesANodesNearTier(String what) throws Exception {
    products.get(42L);
    price.set(12);
    assertThat(products.get(42L).price()).isEqualTo(10);

    assertThat(shell.run(("invalidate " + what).split(" ")).status()).isZero();

    assertThat(products.get(42L).price()).isEqualTo(12);
  }

  @Test
  void aKeyMayBeTypedAsItIsOrAsItIsPrinted() throws Exception {
    var byText = node.cache("by:text", String.class, Long.class).build(key -> price.get());
    var byAnything = node.cache("any", Object.class, Long.class).build(key -> price.get());
    List.of("a,b", "c,d").forEach(byText::get);
    byAnything.get("alice");
    price.set(12);

    shell.run("invalidate", "by:text", "a,b");
    shell.run("invalidate", "by%3Atext", "c%2Cd");
    shell.run("invalidate", "any", "alice");

    assertThat(List.of(byText.get("a,b"), byText.get("c,d"), byAnything.get("alice")))
        .containsOnly(12L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"inspect", "invalidate"})
  void anUnknownCacheGetsOneLine(String command) throws Exception {
    products.get(42L);

    Run run = shell.run(command, "products", "42");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).hasLineCount(1).contains("no cache 'products'", "It has: product.");
    assertThat(run.out()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"product", "product 1 --all", "--all", "product --tag t", "product \uFFFD"})
  void invalidateRefusesToGuess(String what) throws Exception {
    products.get(1L);

    Run run = shell.run(("invalidate " + what).split(" "));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).hasLineCount(1);
    assertThat(state("1")).isEqualTo("cached");
  }

  @ParameterizedTest
  @ValueSource(strings = {"caches", "inspect a 1", "invalidate --tag t", "watch", "queue"})
  void aWrongRedisGetsOneLineWithoutThePassword(String command) throws Exception {
    String[] words = command.split(" ");
    Run malformed = new Shell("redis://:s3cret/x@127.0.0.1").run(words);
    Run refused = new Shell(REDIS.uri().replace("//", "//nobody:s3cret@")).run(words);
    Run down = new Shell("redis://:s3cret@127.0.0.1:" + Shell.closedPort()).run(words);
    Run misplaced = shell.run((command + " --uri=redis://:s3cret@127.0.0.1").split(" "));

    assertThat(List.of(malformed.status(), refused.status(), down.status(), misplaced.status()))
        .containsExactly(2, 3, 3, 2);
    for (Run run : List.of(malformed, refused, down, misplaced)) {
      assertThat(run.err()).hasLineCount(1).doesNotContain("s3cret");
    }
  }

  @Test
  void watchNamesEachWriteOnceAndNoRead() throws Exception {
    products.get(1L);
    Run watch = shell.start("watch", "--count", "5").awaitNote("Watching");

    products.get(5L);
    products.write(2L, () -> price.set(11));
    products.invalidate(1L);
    products.invalidate(3L);
    node.invalidateTag("category:7");
    products.invalidateAll();

    assertThat(watch.out().replaceAll("(?m)^\\S+Z +", "").replaceAll(" +", " "))
        .matches("entry product:2\nentry product:1\nhash \\w{16}\ntag category:7\ncache product\n");
  }

  @Test
  void watchEndsWhenItsReaderHasGone() throws Exception {
    String java = ProcessHandle.current().info().command().orElseThrow();
    var command =
        new ProcessBuilder(
            java, "-XX:TieredStopAtLevel=1", FreshetCommand.class.getName(), "watch");
    command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    command.environment().put("FRESHET_REDIS", REDIS.uri());
    command.environment().put("FRESHET_NAMESPACE", shell.namespace);
    Process watch = command.start();
    try {
      assertThat(watch.errorReader().readLine()).startsWith("Watching");
      watch.getInputStream().close();

      products.invalidate(1L);

      assertThat(watch.waitFor(30, SECONDS)).isTrue();
    } finally {
      watch.destroyForcibly();
    }
  }

  @Test
  void watchOutlivesARestartAndLeavesTheWindowToTheApplication() throws Exception {
    try (RedisServer redis = RedisServer.start()) {
      var own = new Shell(redis.uri());
      Run watch = own.start("watch", "product", "--count", "1", "--json").awaitNote("Watching");
      redis.kill();
      watch.awaitNote("Trying again");
      redis.restart();
      watch.awaitNote("Redis is back");

      var options = Freshet.builder().store(redis.uri()).namespace(own.namespace);
      try (Freshet slow =
          options.syncWindow(Duration.ofMillis(20)).timeout(Duration.ofSeconds(5)).build()) {
        slow.writeTags(List.of("other"), () -> price.set(11));
        products(slow).write(7L, () -> price.set(12));
      }

      assertThat(watch.json().get("name").asText()).isEqualTo("product:7");
      assertThat(own.run("doctor").out()).contains("syncWindow of 20.00 ms");
    }
  }

  @Test
  void everyShardOfAClusterIsCovered() throws Exception {
    try (RedisCluster cluster = RedisCluster.start()) {
      var sharded = new Shell(cluster.uri());
      try (Freshet member = sharded.node()) {
        Cache<Long, Product> spread = products(member);
        List<Long> ids = LongStream.range(1, 21).boxed().toList();
        spread.getAll(ids);
        assertThat(sharded.run("caches").out()).containsPattern("product +20 ");
        assertThat(sharded.run("inspect", "product", "7").status()).isZero();
        assertThat(sharded.run("doctor", "--json").json().findValuesAsText("check"))
            .filteredOn("connection"::equals)
            .hasSize(3);

        price.set(12);
        assertThat(sharded.run("invalidate", "product", "--all").status()).isZero();
        assertThat(spread.getAll(ids).values()).containsOnly(new Product("Lamp", 12));

        Run watch = sharded.start("watch", "product", "--count", "20").awaitNote("Watching");
        spread.invalidateAll(ids);
        assertThat(watch.out()).hasLineCount(20).contains("product:1\n", "product:20\n");
      }
    }
  }
}
