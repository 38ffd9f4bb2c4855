package dev.freshet.internal.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DifferencesTest {
  record Line(String sku, int quantity) {}

  record Order(String note, List<Line> lines, Map<String, Line> byOwner) {}

  /** An entity with no equals, in a two-way relation. */
  static final class Part {
    final Set<Part> parts = new LinkedHashSet<>();
    final Part whole;
    final byte[] code;

    Part(Part whole, int code) {
      this.whole = whole;
      this.code = new byte[] {(byte) code};
    }
  }

  private static Part assembly(int... codes) {
    var whole = new Part(null, 0);
    IntStream.of(codes).forEach(code -> whole.parts.add(new Part(whole, code)));
    return whole;
  }

  @Test
  void namesEveryDifferingFieldAndNoKeyOfAMap() throws Exception {
    var one = new Order(null, List.of(new Line("a", 1)), Map.of("alice", new Line("b", 1)));
    var other = new Order("rush", List.of(new Line("a", 2)), Map.of("alice", new Line("c", 1)));

    assertThat(Differences.between(one, other))
        .containsExactlyInAnyOrder("note", "lines[].quantity", "byOwner[].sku");
  }

  @Test
  void namesAContainerThatHasOtherMembers() throws Exception {
    var line = new Line("a", 1);
    var one = new Order("", List.of(line), Map.of("alice", line));
    var other = new Order("", List.of(), Map.of("bob", line));

    assertThat(Differences.between(one, other)).containsExactlyInAnyOrder("lines", "byOwner");
  }

  @Test
  void orderCountsOnlyInLists() throws Exception {
    var forwards = new LinkedHashMap<String, Integer>();
    var backwards = new LinkedHashMap<String, Integer>();
    List.of("a", "bb").forEach(key -> forwards.put(key, key.length()));
    List.of("bb", "a").forEach(key -> backwards.put(key, key.length()));

    assertThat(Differences.between(forwards, backwards)).isEmpty();
    assertThat(Differences.between(List.of(1, 2), new ArrayList<>(List.of(1, 2)))).isEmpty();
    assertThat(Differences.between(List.of(1, 2), List.of(2, 1))).containsExactly("[]");
  }

  @Test
  void pairsTheMembersOfASetByContentThroughCycles() throws Exception {
    assertThat(Differences.between(assembly(1, 2, 3), assembly(3, 1, 2))).isEmpty();
    assertThat(Differences.between(assembly(1, 2, 2), assembly(2, 1, 1))).containsExactly("parts");
  }

  @Test
  void comparesALargeSetWithoutTryingEveryPair() throws Exception {
    var one = new LinkedHashSet<Line>();
    var other = new LinkedHashSet<Line>();
    for (int i = 0; i < 50_000; i++) {
      one.add(new Line("a", i));
      other.add(new Line("a", 49_999 - i));
    }

    assertThat(Differences.between(one, other)).isEmpty();
  }
}
