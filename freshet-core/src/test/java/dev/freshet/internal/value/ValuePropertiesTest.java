package dev.freshet.internal.value;

import static dev.freshet.internal.value.Values.format;
import static dev.freshet.internal.value.Values.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class ValuePropertiesTest {
  record Row(long id, Object content) {}

  private final ValueFormat<Row> format = format(Row.class);

  @Property(seed = "1", tries = 500)
  void anyTreeOfJdkValuesComesBackEqual(@ForAll("rows") Row row) throws Exception {
    Frozen<Row> frozen = stored(format, row);

    assertThat(frozen.take()).isEqualTo(row);
    assertThat(format.copy(frozen)).isEqualTo(row).hasToString(row.toString());
  }

  @Property(seed = "2", tries = 300)
  void truncatedEntryIsAMiss(@ForAll("rows") Row row, @ForAll int where) throws Exception {
    byte[] bytes = format.freeze(row).bytes();
    byte[] cut = Arrays.copyOf(bytes, Math.floorMod(where, bytes.length));

    assertThatThrownBy(() -> format.thaw(cut, 0)).isInstanceOf(UncacheableException.class);
  }

  @Property(seed = "3", tries = 500)
  void damagedEntryFailsInNoOtherWay(@ForAll("rows") Row row, @ForAll int where, @ForAll byte with)
      throws Exception {
    byte[] bytes = format.freeze(row).bytes();
    bytes[Math.floorMod(where, bytes.length)] = with;

    assertThat(Optional.ofNullable(catchThrowable(() -> format.thaw(bytes, 0))).stream())
        .allMatch(UncacheableException.class::isInstance);
  }

  @Provide
  Arbitrary<Row> rows() {
    return trees(3).map(tree -> new Row(1, tree));
  }

  private static Arbitrary<Object> trees(int depth) {
    if (depth == 0) {
      return leaves();
    }
    Arbitrary<Object> child = trees(depth - 1);
    Arbitrary<List<Object>> children = child.list().ofMaxSize(3).withoutEdgeCases();
    return Arbitraries.<Object>oneOf(
            leaves(),
            child.map(Optional::ofNullable),
            children.map(ArrayList::new),
            children.map(CopyOnWriteArrayList::new),
            children.map(HashSet::new),
            children.map(list -> list.stream().toList()),
            children.map(list -> Collections.unmodifiableSet(new HashSet<>(list))),
            Arbitraries.maps(child, child).ofMaxSize(3).map(HashMap::new))
        .withoutEdgeCases();
  }

  private static Arbitrary<Object> leaves() {
    Arbitrary<Instant> instants =
        Arbitraries.longs().map(n -> Instant.ofEpochSecond(n >> 28, n & 0xFFFFFFF));
    return Arbitraries.<Object>oneOf(
            Arbitraries.strings().ofMaxLength(80),
            Arbitraries.integers(),
            Arbitraries.longs(),
            Arbitraries.longs().map(Double::longBitsToDouble),
            Arbitraries.bigDecimals().ofScale(6),
            instants,
            instants.map(instant -> instant.atOffset(ZoneOffset.ofHoursMinutes(5, 45))),
            instants.map(instant -> instant.atZone(ZoneId.of("America/St_Johns"))))
        .injectNull(0.05);
  }
}
