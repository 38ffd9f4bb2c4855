package dev.freshet.internal.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Year;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Draws many keys from few, awkward pieces, so that any two that could collide do meet. */
class KeyPropertiesTest {
  record Pair(String left, Object right) {}

  @Property(seed = "1", tries = 20)
  void differentKeysGetDifferentSafeText(@ForAll("keys") List<Object> keys) {
    assertInjectiveAndSafe(keys, KeyFormat.of(Object.class)::text);
  }

  @Property(seed = "2", tries = 20)
  void differentStringsGetDifferentSafeText(@ForAll("texts") List<String> texts) {
    assertInjectiveAndSafe(texts, KeyFormat.of(String.class)::text);
    assertInjectiveAndSafe(texts, KeyFormat::escapeTag);
    assertInjectiveAndSafe(texts, KeyFormat::escape);
    assertThat(texts).map(KeyFormat::escape).noneMatch(name -> name.matches("[#*!~].*|.*:.*"));
  }

  private static <K> void assertInjectiveAndSafe(List<K> keys, Function<K, String> format) {
    Set<String> texts = new HashSet<>();
    for (K key : new HashSet<>(keys)) {
      String text = format.apply(key);
      assertThat(texts.add(text)).as("only one key is written as %s", text).isTrue();
    }
    assertThat(texts)
        .allMatch(text -> !text.isEmpty() && text.length() <= 200)
        .allMatch(text -> text.equals(new String(text.getBytes(UTF_8), UTF_8)))
        .noneMatch(t -> t.chars().anyMatch(c -> Character.isISOControl(c) || c == '{' || c == '}'));
  }

  @Provide
  Arbitrary<List<Object>> keys() {
    return trees(2).list().ofSize(1500).withoutEdgeCases();
  }

  @Provide
  Arbitrary<List<String>> texts() {
    return strings().list().ofSize(1500).withoutEdgeCases();
  }

  private static Arbitrary<Object> trees(int depth) {
    Arbitrary<Object> leaves =
        Arbitraries.oneOf(
            strings(), Arbitraries.of(1L, -1L, true, '1', 1.0, 1.0f, BigDecimal.ONE, Year.of(1)));
    if (depth == 0) {
      return leaves;
    }
    Arbitrary<Object> child = trees(depth - 1).injectNull(0.1).withoutEdgeCases();
    return Arbitraries.oneOf(
        leaves,
        child.list().ofMaxSize(2),
        child.set().ofMaxSize(2),
        child.map(Optional::ofNullable),
        Arbitraries.maps(child, child).ofMaxSize(1),
        Combinators.combine(strings().injectNull(0.1), child).as(Pair::new));
  }

  private static Arbitrary<String> strings() {
    List<String> pieces =
        List.of(
            "1 - , ( ) [ ] ' % 2C null true Set Year(1) { : # * \n \u0085 \uD83D \uDC1F"
                .split(" "));
    return Arbitraries.oneOf(
            Arbitraries.of(pieces),
            Arbitraries.of(pieces),
            Arbitraries.of("a".repeat(63), "🐟".repeat(70)))
        .list()
        .ofMaxSize(3)
        .map(parts -> String.join("", parts));
  }
}
