package dev.freshet.internal.value;

import static dev.freshet.internal.value.Values.format;
import static dev.freshet.internal.value.Values.stored;
import static dev.freshet.internal.value.Values.trip;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.freshet.codec.TypeRef;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
  record Box<T>(T content) {}

  @SuppressWarnings("JavaUtilDate") // The type under test.
  static Stream<Box<?>> scalars() {
    return Stream.of(
            "żółć 🐟 \0",
            "",
            true,
            'x',
            (byte) -1,
            (short) 7,
            7,
            7L,
            Float.NaN,
            -0.0,
            BigInteger.TEN.pow(2000).negate(),
            new BigDecimal("19.900"),
            new BigDecimal("1E+3"),
            new boolean[] {true},
            new char[] {'a'},
            new byte[] {0, -1},
            new short[] {1},
            new int[] {1},
            new long[] {Long.MIN_VALUE},
            new float[] {0.1f},
            new double[] {0.1},
            new UUID(1, -2),
            URI.create("https://example.com/a%20b?c#d"),
            Currency.getInstance("EUR"),
            Locale.CANADA_FRENCH,
            Duration.ofNanos(-1),
            Period.of(1, -14, 3),
            Instant.ofEpochSecond(-1, 1),
            Instant.MAX,
            LocalDate.MIN,
            LocalTime.MAX,
            LocalDateTime.MAX,
            OffsetTime.parse("10:15+05:45"),
            OffsetDateTime.parse("2024-02-29T10:15:30.000000001-03:30"),
            ZonedDateTime.parse("2024-10-27T02:30+01:00[Europe/Paris]"),
            ZonedDateTime.parse("2024-10-27T02:30+02:00[Europe/Paris]"),
            Year.of(-5),
            YearMonth.of(12345, 6),
            MonthDay.of(2, 29),
            ZoneId.of("Asia/Kolkata"),
            ZoneOffset.ofHours(-2),
            new Date(-5),
            java.sql.Date.valueOf("2024-02-29"),
            Time.valueOf("10:15:30"),
            Timestamp.valueOf("1969-12-31 10:15:30.123456789"),
            OptionalInt.of(1),
            OptionalLong.empty(),
            OptionalDouble.of(0.5))
        .map(Box::new);
  }

  @ParameterizedTest
  @MethodSource("scalars")
  void scalarKeepsItsValueAndClassWhetherDeclaredOrNot(Box<?> box) throws Exception {
    Object value = box.content();
    Class<?> declared = value instanceof ZoneId ? ZoneId.class : value.getClass();

    assertThat(stored(format(declared), value).take()).isEqualTo(value).hasSameClassAs(value);
    assertThat(trip(box).content()).isEqualTo(value).hasSameClassAs(value);
  }

  enum Size {
    SMALL,
    LARGE {
      @Override
      public String toString() {
        return "XL";
      }
    }
  }

  record Sku(String code, Size size) {}

  record Stock(
      Map<Sku, List<Optional<Box<Long>>>> bySku,
      SortedMap<LocalDate, Set<Size>> byDay,
      EnumMap<Size, String> names,
      EnumSet<Size> none,
      Optional<String> note,
      String absent) {}

  @Test
  void nestedGenericsAndKeysOfAnyTypeComeBackEqual() throws Exception {
    Stock stock =
        new Stock(
            Map.of(
                new Sku("a", Size.LARGE),
                Stream.of(Optional.of(new Box<>(1L)), Optional.<Box<Long>>empty(), null).toList()),
            new TreeMap<>(Map.of(LocalDate.EPOCH, EnumSet.allOf(Size.class))),
            new EnumMap<>(Map.of(Size.SMALL, "s")),
            EnumSet.noneOf(Size.class),
            Optional.empty(),
            null);

    assertThat(trip(stock)).isEqualTo(stock);
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        ArrayList.class,
        LinkedList.class,
        ArrayDeque.class,
        CopyOnWriteArrayList.class,
        LinkedHashSet.class,
        TreeSet.class
      })
  void modifiableCollectionKeepsItsClass(Class<?> type) throws Exception {
    Object collection = type.getConstructor(Collection.class).newInstance(List.of(1L, 2L));

    assertThat(trip(new Box<>(collection)).content())
        .isExactlyInstanceOf(type)
        .hasToString("[1, 2]");
  }

  @ParameterizedTest
  @ValueSource(classes = {LinkedHashMap.class, TreeMap.class, ConcurrentHashMap.class})
  void modifiableMapKeepsItsClass(Class<?> type) throws Exception {
    Object map = type.getConstructor(Map.class).newInstance(Map.of(1L, "a", 2L, "b"));

    assertThat(trip(new Box<>(map)).content()).isExactlyInstanceOf(type).isEqualTo(map);
  }

  abstract static class Entity<I> {
    I id;
  }

  static final class Shelf<T> extends Entity<Sku> implements Iterable<T> {
    List<? extends T> items;

    @Override
    public Iterator<T> iterator() {
      return Collections.emptyIterator();
    }
  }

  @Test
  void inheritedAndWildcardTypeArgumentsAreResolved() throws Exception {
    Shelf<Size> shelf = new Shelf<>();
    shelf.id = new Sku("a", Size.SMALL);
    shelf.items = List.of(Size.LARGE);

    Shelf<Size> copy = trip(new TypeRef<Shelf<Size>>() {}, shelf);

    assertThat(copy.id).isEqualTo(shelf.id);
    assertThat(copy.items).isEqualTo(shelf.items);
  }

  @Test
  void arraysOfObjectsKeepTheirClass() throws Exception {
    Sku[][] skus = {{new Sku("a", Size.SMALL), null}, {}};

    assertThat(trip(skus)).isDeepEqualTo(skus);
  }

  @Test
  void untypedMapKeepsNumberWidthsAndItsOrder() throws Exception {
    Map<String, Object> row = new HashMap<>(1024);
    row.putAll(Map.of("id", 1L, "count", 1, "at", Instant.EPOCH, "ids", List.of(2L, Set.of(3))));
    row.put(null, null);

    assertThat(trip(new TypeRef<Map<String, Object>>() {}, row)).containsExactlyEntriesOf(row);
  }

  static class Person {
    private final String name;

    Person(String name) {
      this.name = name;
    }

    String name() {
      return name;
    }
  }

  static final class Account extends Person {
    @JsonIgnore private final String card;
    private final List<String> roles = new ArrayList<>();

    Account(String name, String card) {
      super("Dr " + name);
      this.card = card;
    }

    @JsonValue
    public String getCard() {
      return "****";
    }

    public void setRoles(List<String> ignored) {
      roles.clear();
    }
  }

  @Test
  void plainClassIsCopiedByItsFieldsWhateverItsMethodsAndAnnotationsSay() throws Exception {
    Account account = new Account("Who", "4111");
    account.roles.add("admin");

    Account copy = trip(account);

    assertThat(copy.name()).isEqualTo("Dr Who");
    assertThat(copy.card).isEqualTo("4111");
    assertThat(copy.roles).containsExactly("admin");
  }

  static final class Cents extends Number {
    private final long cents;

    Cents(long cents) {
      this.cents = cents;
    }

    @Override
    public int intValue() {
      return (int) longValue();
    }

    @Override
    public long longValue() {
      return cents / 100;
    }

    @Override
    public float floatValue() {
      return cents / 100f;
    }

    @Override
    public double doubleValue() {
      return cents / 100d;
    }
  }

  @Test
  void classThatExtendsNumberIsCopiedByItsFields() throws Exception {
    assertThat(trip(new Cents(1999)).cents).isEqualTo(1999);
  }

  record Masked(@JsonIgnore String card, boolean isOpen) {
    Masked(long number) {
      this(Long.toString(number), true);
    }

    @Override
    public String card() {
      return "*".repeat(card.length());
    }
  }

  @Test
  void recordIsCopiedByItsFieldsEvenIfAnAccessorMasks() throws Exception {
    assertThat(trip(new Masked(4111)).card).isEqualTo("4111");
  }

  sealed interface Result<T> {}

  record Found<T>(T value) implements Result<T> {}

  record Several<T>(List<Result<T>> results) implements Result<T> {}

  record Missing<T>() implements Result<T> {}

  enum Failure implements Result<Sku> {
    TIMEOUT
  }

  @Test
  void sealedHierarchyKeepsEachSubtypeAndItsTypeArguments() throws Exception {
    Result<Sku> result =
        new Several<>(
            List.of(new Found<>(new Sku("a", Size.SMALL)), new Missing<>(), Failure.TIMEOUT));

    assertThat(trip(new TypeRef<Result<Sku>>() {}, result)).isEqualTo(result);
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.CLASS)
  @JsonSubTypes(@JsonSubTypes.Type(Cat.class))
  static class Animal {}

  static final class Cat extends Animal {
    int lives;
  }

  @Test
  void subtypesListedForJacksonAreKeptWithoutStoringTheirClassNames() throws Exception {
    Cat cat = new Cat();
    cat.lives = 9;
    ValueFormat<List<Animal>> format = format(new TypeRef<List<Animal>>() {}.type());
    List<Animal> animals = List.of(new Animal(), cat);

    assertThat(stored(format, animals).take())
        .hasExactlyElementsOfTypes(Animal.class, Cat.class)
        .last()
        .hasFieldOrPropertyWithValue("lives", 9);
    assertThat(ValueFormat.toJson(format.freeze(animals).bytes(), List.of()))
        .doesNotContain("freshet");
  }

  static final class Order {
    final Set<Line> lines = new HashSet<>();
    transient List<Object> events = new ArrayList<>();
  }

  static final class Line {
    Order order;
    Person seller;
  }

  @Test
  void twoWayRelationAndSharedObjectsKeepTheirIdentity() throws Exception {
    Order order = new Order();
    Person seller = new Person("shop");
    for (int i = 0; i < 20; i++) {
      Line line = new Line();
      line.order = order;
      line.seller = seller;
      order.lines.add(line);
    }

    Order copy = trip(order);

    assertThat(copy.lines).hasSize(20).allMatch(line -> line.order == copy);
    assertThat(copy.lines.stream().map(line -> line.seller).distinct()).hasSize(1);
    assertThat(copy.events).isEmpty();
  }

  record Defensive(Set<Integer> ids, Map<Integer, String> names) {
    Defensive {
      ids = Set.copyOf(ids);
      names = Map.copyOf(names);
    }
  }

  @Test
  void constructorMayReorderASetOrMap() throws Exception {
    Map<Integer, String> names = new HashMap<>();
    IntStream.range(0, 500).forEach(i -> names.put(i * i * 31, "n" + i));
    Defensive value = new Defensive(names.keySet(), names);

    assertThat(trip(value)).isEqualTo(value);
  }

  record Nest<T>(T value, Nest<List<T>> deeper) {}

  @Test
  void typeThatExpandsWithoutEndStillWorks() throws Exception {
    Nest<Long> nest = new Nest<>(1L, new Nest<>(List.of(2L), null));

    assertThat(trip(new TypeRef<Nest<Long>>() {}, nest)).isEqualTo(nest);
  }

  @SuppressWarnings("ArrayRecordComponent") // Bytes must not be taken for text.
  record Page(String title, String body, byte[] image) {}

  @Test
  void longTextStaysText() throws Exception {
    ValueFormat<Page> format = format(Page.class);
    String body = "ü😀".repeat(50);
    byte[] bytes = format.freeze(new Page(null, body, new byte[] {1})).bytes();

    assertThat(format.thaw(bytes, 0).take().body()).isEqualTo(body);
    assertThat(ValueFormat.toJson(bytes, format.legend()))
        .isEqualTo("{\"title\":null,\"body\":\"" + body + "\",\"image\":\"AQ==\"}");
    assertThatThrownBy(() -> format.freeze(new Page(null, body + "\ud800", null)))
        .hasMessageContaining("Page.body");
  }

  @Test
  void storedValueCanBeShownWithoutItsClass() throws Exception {
    ValueFormat<Sku> format = format(Sku.class);
    byte[] bytes = format.freeze(new Sku("a", Size.LARGE)).bytes();

    assertThat(ValueFormat.toJson(bytes, format.legend()))
        .isEqualTo("{\"code\":\"a\",\"size\":\"LARGE\"}");
    assertThat(ValueFormat.toJson(bytes, List.of())).isEqualTo("[\"a\",\"LARGE\"]");
  }
}
