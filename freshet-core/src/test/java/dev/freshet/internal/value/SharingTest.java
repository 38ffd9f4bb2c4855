package dev.freshet.internal.value;

import static dev.freshet.internal.value.Values.format;
import static dev.freshet.internal.value.Values.stored;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SharingTest {
  record Holder(Object content) {}

  record Basket(List<String> items) {}

  private final ValueFormat<Holder> holders = format(Holder.class);
  private final ValueFormat<Basket> baskets = format(Basket.class);

  static Stream<Holder> immutable() {
    return Stream.of(
            List.of("a", BigDecimal.ONE),
            Stream.of(Instant.EPOCH, null).toList(),
            Map.of(1L, Set.of(Optional.of("a"))),
            Collections.emptyList(),
            Collections.singletonMap("a", 1))
        .map(Holder::new);
  }

  @ParameterizedTest
  @MethodSource("immutable")
  void deeplyImmutableValueIsSharedBeforeAndAfterTheStore(Holder value) throws Exception {
    for (Frozen<Holder> frozen : List.of(holders.freeze(value), stored(holders, value))) {
      assertThat(frozen.shared()).isEqualTo(value).isSameAs(holders.copy(frozen));
    }
  }

  static Stream<Holder> mutable() {
    return Stream.of(
            new ArrayList<>(),
            Arrays.asList("a"),
            new byte[1],
            List.of(Optional.of(new Timestamp(0))),
            Map.of("a", new HashMap<>()))
        .map(Holder::new);
  }

  @ParameterizedTest
  @MethodSource("mutable")
  void anythingMutableInsideMeansACopyForEachCaller(Holder value) throws Exception {
    for (Frozen<Holder> frozen : List.of(holders.freeze(value), stored(holders, value))) {
      assertThat(frozen.shared()).isNull();
      assertThat(holders.copy(frozen).content()).isNotSameAs(holders.copy(frozen).content());
    }
  }

  @Test
  void noCallerSeesAnotherCallersChange() throws Exception {
    Frozen<Basket> frozen = stored(baskets, new Basket(new ArrayList<>(List.of("tea"))));

    frozen.take().items().add("first");
    baskets.copy(frozen).items().add("second");

    assertThat(baskets.copy(frozen).items()).containsExactly("tea");
  }

  @Test
  void loaderCannotChangeASharedValueThroughTheListBehindAView() throws Exception {
    List<String> behind = new ArrayList<>(List.of("tea"));
    Frozen<Basket> frozen = baskets.freeze(new Basket(Collections.unmodifiableList(behind)));

    behind.add("later");

    assertThat(frozen.shared().items()).containsExactly("tea").isUnmodifiable();
  }

  static final class Ring {
    final List<Ring> members;

    Ring() {
      members = List.of(this);
    }
  }

  static final class Counter {
    int count;
  }

  @Test
  void plainClassIsSharedOnlyIfEveryFieldIsFinal() throws Exception {
    assertThat(format(Ring.class).freeze(new Ring()).shared()).isNotNull();
    assertThat(format(Counter.class).freeze(new Counter()).shared()).isNull();
  }

  @Test
  void sharedValueKeepsItsSizeButNotItsBytes() throws Exception {
    Basket basket = new Basket(List.of("tea"));
    Frozen<Basket> loaded = baskets.freeze(basket);

    for (Frozen<Basket> kept : List.of(loaded.compact(), stored(baskets, basket))) {
      assertThat(kept.size()).isEqualTo(loaded.bytes().length);
      assertThatThrownBy(kept::bytes).hasMessageContaining("keeps no bytes");
    }
  }
}
