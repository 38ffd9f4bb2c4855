package dev.freshet.internal.key;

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
import java.time.ZonedDateTime;
import java.util.Currency;
import java.util.Date;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** The types whose keys have no parts. */
final class Atoms {
  /** Their text shows what they are, so they never need a label. All widths of 42 are one key. */
  private static final Set<Class<?>> EVIDENT =
      Set.of(
          Long.class,
          Integer.class,
          Short.class,
          Byte.class,
          BigInteger.class,
          Boolean.class,
          UUID.class);

  private static final Pattern EVIDENT_TEXT =
      Pattern.compile("-?[0-9]+|true|false|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");

  private static final Set<Class<?>> IMMUTABLE =
      Set.of(
          String.class,
          Character.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          Instant.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetTime.class,
          OffsetDateTime.class,
          ZonedDateTime.class,
          Year.class,
          YearMonth.class,
          MonthDay.class,
          Duration.class,
          Period.class,
          Locale.class,
          Currency.class,
          Class.class);

  private static final Set<Class<?>> MUTABLE_OR_LENIENT =
      Set.of(byte[].class, Date.class, java.sql.Date.class, Time.class, Timestamp.class, URI.class);

  private Atoms() {}

  static boolean contains(Class<?> type) {
    return isOwnIdentity(type) || MUTABLE_OR_LENIENT.contains(type);
  }

  static boolean isOwnIdentity(Class<?> type) {
    return EVIDENT.contains(type)
        || IMMUTABLE.contains(type)
        || type.isEnum()
        || ZoneId.class.isAssignableFrom(type);
  }

  static boolean isEvident(Class<?> type) {
    return EVIDENT.contains(type);
  }

  /** Whether a string could be mistaken for a number, a boolean or a UUID. */
  static boolean looksEvident(String text) {
    return EVIDENT_TEXT.matcher(text).matches();
  }

  static String label(Class<?> type) {
    if (ZoneId.class.isAssignableFrom(type)) {
      return "ZoneId";
    }
    return type == java.sql.Date.class ? "SqlDate" : type.getSimpleName();
  }

  /** Text that depends on neither the JDK's version nor its time zone. Not yet escaped. */
  @SuppressWarnings("JavaUtilDate") // Applications use dates as keys.
  static String text(Object atom) {
    if (atom instanceof Enum<?> constant) {
      return constant.name();
    } else if (atom instanceof Double || atom instanceof Float) {
      // JDK 19 changed the decimal digits of some numbers.
      return Double.toHexString(((Number) atom).doubleValue());
    } else if (atom instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    } else if (atom instanceof Timestamp timestamp) {
      return timestamp.toInstant().toString();
    } else if (atom instanceof Date date) {
      return Instant.ofEpochMilli(date.getTime()).toString();
    }
    return atom instanceof Class<?> type ? type.getName() : atom.toString();
  }
}
