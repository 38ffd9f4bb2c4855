package dev.freshet.internal.value;

import static java.util.stream.Collectors.toUnmodifiableMap;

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
import java.util.Arrays;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A JDK type with no parts to look into and an {@code equals} that can be trusted.
 *
 * @param wireType what stands in for it where Jackson has no exact form of its own
 */
@SuppressWarnings("JavaUtilDate") // Applications' values hold dates, whatever we think of them.
record Scalar(
    Class<?> type,
    Class<?> wireType,
    UnaryOperator<Object> toWire,
    UnaryOperator<Object> fromWire) {

  // The time types that rows usually hold are numbers, since parsing their text would take longer
  // than decoding the rest of the row.
  static final List<Scalar> ALL =
      List.of(
          plain(String.class),
          plain(Boolean.class),
          plain(Character.class),
          plain(Byte.class),
          plain(Short.class),
          plain(Integer.class),
          plain(Long.class),
          plain(Float.class),
          plain(Double.class),
          plain(BigInteger.class),
          plain(BigDecimal.class),
          plain(boolean[].class),
          plain(char[].class),
          plain(byte[].class),
          plain(short[].class),
          plain(int[].class),
          plain(long[].class),
          plain(float[].class),
          plain(double[].class),
          plain(UUID.class),
          text(URI.class, URI::create),
          text(Currency.class, Currency::getInstance),
          text(Duration.class, Duration::parse),
          text(Period.class, Period::parse),
          text(LocalTime.class, LocalTime::parse),
          text(OffsetTime.class, OffsetTime::parse),
          text(ZonedDateTime.class, ZonedDateTime::parse),
          text(MonthDay.class, MonthDay::parse),
          text(ZoneOffset.class, ZoneOffset::of),
          text(ZoneId.class, ZoneId::of),
          as(Locale.class, String.class, Locale::toLanguageTag, Locale::forLanguageTag),
          as(Year.class, Integer.class, Year::getValue, Year::of),
          as(
              YearMonth.class,
              int[].class,
              month -> new int[] {month.getYear(), month.getMonthValue()},
              n -> YearMonth.of(n[0], n[1])),
          as(
              LocalDate.class,
              int[].class,
              date -> new int[] {date.getYear(), date.getMonthValue(), date.getDayOfMonth()},
              n -> LocalDate.of(n[0], n[1], n[2])),
          as(LocalDateTime.class, int[].class, Scalar::numbers, Scalar::dateTime),
          as(
              OffsetDateTime.class,
              int[].class,
              Scalar::numbers,
              n -> dateTime(n).atOffset(ZoneOffset.ofTotalSeconds(n[7]))),
          as(Instant.class, long[].class, Scalar::numbers, Scalar::instant),
          as(
              Timestamp.class,
              long[].class,
              timestamp -> numbers(timestamp.toInstant()),
              n -> Timestamp.from(instant(n))),
          as(Date.class, Long.class, Date::getTime, Date::new),
          as(java.sql.Date.class, Long.class, Date::getTime, java.sql.Date::new),
          as(Time.class, Long.class, Date::getTime, Time::new),
          as(
              OptionalInt.class,
              int[].class,
              o -> o.stream().toArray(),
              n -> Arrays.stream(n).max()),
          as(
              OptionalLong.class,
              long[].class,
              o -> o.stream().toArray(),
              n -> Arrays.stream(n).max()),
          as(
              OptionalDouble.class,
              double[].class,
              o -> o.stream().toArray(),
              n -> Arrays.stream(n).max()));

  private static final Map<Class<?>, Scalar> BY_CLASS =
      ALL.stream().collect(toUnmodifiableMap(Scalar::instanceClass, scalar -> scalar));

  /** The scalar whose instances have exactly this class. */
  static @Nullable Scalar of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  /** A zone that is not an offset has a private subclass of {@link ZoneId}. */
  Class<?> instanceClass() {
    return type == ZoneId.class ? ZoneId.of("UTC").getClass() : type;
  }

  String label() {
    return type == java.sql.Date.class ? "SqlDate" : type.getSimpleName();
  }

  boolean isImmutable() {
    return !type.isArray() && !Date.class.isAssignableFrom(type);
  }

  private static Scalar plain(Class<?> type) {
    return new Scalar(type, type, UnaryOperator.identity(), UnaryOperator.identity());
  }

  private static <T> Scalar text(Class<T> type, Function<String, T> parse) {
    return as(type, String.class, Object::toString, parse);
  }

  private static <T, W> Scalar as(
      Class<T> type, Class<W> wireType, Function<T, W> to, Function<W, T> from) {
    return new Scalar(
        type,
        wireType,
        value -> to.apply(type.cast(value)),
        wire -> from.apply(wireType.cast(wire)));
  }

  private static long[] numbers(Instant instant) {
    return new long[] {instant.getEpochSecond(), instant.getNano()};
  }

  private static int[] numbers(LocalDateTime t) {
    return new int[] {
      t.getYear(),
      t.getMonthValue(),
      t.getDayOfMonth(),
      t.getHour(),
      t.getMinute(),
      t.getSecond(),
      t.getNano()
    };
  }

  private static int[] numbers(OffsetDateTime time) {
    int[] numbers = Arrays.copyOf(numbers(time.toLocalDateTime()), 8);
    numbers[7] = time.getOffset().getTotalSeconds();
    return numbers;
  }

  private static Instant instant(long[] n) {
    return Instant.ofEpochSecond(n[0], n[1]);
  }

  private static LocalDateTime dateTime(int[] n) {
    return LocalDateTime.of(n[0], n[1], n[2], n[3], n[4], n[5], n[6]);
  }
}
