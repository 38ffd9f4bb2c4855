package dev.freshet.internal.key;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.math.BigDecimal;
import java.net.URI;
import java.sql.Timestamp;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeyFormatTest {
  private static final KeyFormat<Object> ANY = KeyFormat.of(Object.class);

  @SuppressWarnings("unchecked") // The class is the key's own.
  private static <K> String text(K key) {
    return KeyFormat.of((Class<K>) key.getClass()).text(key);
  }

  record Pair(String left, String right) {}

  record Search(long shop, List<DayOfWeek> days, Optional<LocalDate> from, Pair pair) {}

  @Test
  void simpleKeysReadAsThemselves() {
    assertThat(text(42L)).isEqualTo("42");
    assertThat(KeyFormat.of(int.class).text(-42)).isEqualTo("-42");
    assertThat(text("42")).isEqualTo("42");
    assertThat(text("o'brien@example.com")).isEqualTo("o'brien@example.com");
    assertThat(text("żółć 🐟")).isEqualTo("żółć 🐟");
    assertThat(text(new UUID(0, 1))).isEqualTo("00000000-0000-0000-0000-000000000001");
    assertThat(text(DayOfWeek.MONDAY)).isEqualTo("MONDAY");
    assertThat(text(new BigDecimal("1.50"))).isEqualTo("1.50");
    assertThat(text(Timestamp.from(Instant.EPOCH))).isEqualTo("1970-01-01T00:00:00Z");
    assertThat(text(new byte[] {1, -1})).isEqualTo("01ff");
    assertThat(KeyFormat.of(ZoneId.class).text(ZoneId.of("Asia/Tokyo"))).isEqualTo("Asia/Tokyo");
    assertThat(text(1.5)).isEqualTo("0x1.8p0");
  }

  @Test
  void recordIsWrittenAsItsComponentsWithNoClassName() {
    assertThat(text(new Search(7, List.of(DayOfWeek.MONDAY), Optional.of(LocalDate.EPOCH), null)))
        .isEqualTo("(7,[MONDAY],Optional[1970-01-01],%null)");
  }

  @Test
  void separatorsInsidePartsCannotMoveTheBoundary() {
    assertThat(text(new Pair("a, b", "c"))).isEqualTo("(a%2C b,c)");
    assertThat(text(new Pair("a", "b, c"))).isEqualTo("(a,b%2C c)");
  }

  @Test
  void unsafeCharactersAreEscaped() {
    assertThat(text("{a}\n%\u202E\uD83D")).isEqualTo("%7Ba%7D%0A%25%u202E%uD83D");
    assertThat(KeyFormat.escape("#a:b")).isEqualTo("%23a%3Ab");
    assertThat(KeyFormat.escapeTag("category:{7}")).isEqualTo("category:%7B7%7D");
  }

  record Twin(String left, String right) {}

  @Test
  void undeclaredKeysShowTheirType() {
    assertThat(Stream.of(1L, "1", "a", "", LocalDate.EPOCH, List.of(1, "1")).map(ANY::text))
        .containsExactly("1", "'1'", "a", "''", "LocalDate(1970-01-01)", "[1,'1']");
    assertThat(ANY.text(new Pair("a", "b"))).isNotEqualTo(ANY.text(new Twin("a", "b")));
  }

  @Test
  void wholeNumberIsOneKeyWhateverItsWidth() {
    assertThat(ANY.text(7)).isEqualTo(ANY.text(7L)).isEqualTo(text(7L));
  }

  sealed interface Lookup {}

  record ByEmail(String email) implements Lookup {}

  record ByName(String name) implements Lookup {}

  @Test
  void membersOfASealedTypeGoByTheirSimpleNames() {
    KeyFormat<Lookup> format = KeyFormat.of(Lookup.class);

    assertThat(format.text(new ByEmail("a"))).isEqualTo("ByEmail(a)");
    assertThat(format.text(new ByName("a"))).isEqualTo("ByName(a)");
  }

  @Test
  void orderOfASetOrMapDoesNotMatter() {
    assertThat(ANY.text(new LinkedHashSet<>(List.of("b", "a")))).isEqualTo("Set[a,b]");
    assertThat(ANY.text(Map.of("b", 1, "a", 2, "c", 3))).isEqualTo("Map[(a,2),(b,1),(c,3)]");
  }

  @Test
  void longKeyKeepsItsStartAndEndsInItsHash() {
    assertThat(text("a".repeat(200))).hasSize(200);
    assertThat(text("a".repeat(201)))
        .isEqualTo(
            "a".repeat(64)
                + "%sha256-"
                + "A92EFD82109373E58F9A2056DEE01E807E216CE6075F7051207C0A9F7D666E50");
  }

  static final class Arguments {
    private final Object[] values;
    private final String method;
    private transient int hash;

    Arguments(String method, Object... values) {
      this.method = method;
      this.values = values;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Arguments that
          && that.method.equals(method)
          && Arrays.equals(values, that.values);
    }

    @Override
    public int hashCode() {
      hash = Arrays.hashCode(values);
      return hash;
    }
  }

  @Test
  void classWithEqualsIsWrittenAsItsFieldsWithoutItsRememberedHash() {
    Arguments key = new Arguments("find", 1L, "a");
    assertThat(key.hashCode()).isNotZero();

    assertThat(text(key)).isEqualTo("(find,Array[1,a])");
  }

  static final class Entity {
    long id = 1;
    String name = "secret";

    @Override
    public boolean equals(Object other) {
      return other instanceof Entity that && id == that.id;
    }

    @Override
    public int hashCode() {
      return Long.hashCode(id);
    }
  }

  static final class Hidden {
    transient String tenant = "secret";

    @Override
    public boolean equals(Object other) {
      return other instanceof Hidden that && Objects.equals(tenant, that.tenant);
    }

    @Override
    public int hashCode() {
      return Objects.hashCode(tenant);
    }
  }

  @Test
  void keyWhoseEqualsDisagreesWithItsFieldsIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> text(new Entity()))
        .withMessageContainingAll("ignores the field name", "Use its id")
        .withMessageNotContaining("secret");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> text(new Hidden()))
        .withMessageContaining("depends on a transient field");
  }

  static final class NoEquals {}

  record Wrapped(List<NoEquals> parts) {}

  @Test
  void typeWithNoStableTextIsRefusedAtOnce() {
    for (Class<?> type : List.of(NoEquals.class, Wrapped.class, StringBuilder.class)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> KeyFormat.of(type))
          .withMessageContainingAll("cannot be a cache key", "record");
    }
  }

  @Test
  void undeclaredKeyWithNoStableTextIsRefusedWhenUsed() {
    Runnable lambda = () -> {};
    for (Object key : List.of(new Object(), lambda, List.of(new NoEquals()))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ANY.text(key))
          .withMessageContaining("cannot be a cache key");
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ANY.text(null))
        .withMessageContaining("key is null");
  }

  @Test
  void cyclicOrExplodingKeyIsRefused() {
    List<Object> loop = new ArrayList<>();
    loop.add(List.of(loop));
    Object graph = "a".repeat(1000);
    for (int i = 0; i < 30; i++) {
      graph = List.of(graph, graph);
    }

    for (Object key : List.of(loop, graph)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ANY.text(key))
          .withMessageContaining("Use an id or a digest");
    }
  }

  record Lenient(String email) {
    @Override
    public final boolean equals(Object other) {
      return other instanceof Lenient that && email.equalsIgnoreCase(that.email);
    }

    @Override
    public int hashCode() {
      return email.length();
    }
  }

  record Nested(int id, Pair pair, DayOfWeek day) {}

  @Test
  void onlyImmutableKeysWithAnExactEqualsAreTheirOwnIdentity() {
    assertThat(List.of(Long.class, String.class, UUID.class, DayOfWeek.class, Nested.class))
        .allMatch(type -> KeyFormat.of(type).isOwnIdentity());
    assertThat(
            List.of(
                Object.class,
                Set.class,
                byte[].class,
                Timestamp.class,
                URI.class,
                Search.class,
                Lenient.class,
                Arguments.class))
        .noneMatch(type -> KeyFormat.of(type).isOwnIdentity());
  }
}
