package dev.freshet.cdc;

import dev.freshet.internal.key.KeyFormat;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The texts that an application may have given to a key or tag made from some columns. The follower
 * knows neither the cache's declared key type nor whether the application trims a CHAR, so it
 * invalidates every likely text: a needless one costs little, and a missing one is a stale read.
 */
final class Spellings {
  private static final int MAX_TEXTS = 64;

  /** Longer keys are hashed as a whole, and so cannot be put together from their parts' texts. */
  private static final int MAX_COMPOSITE_LENGTH = 128;

  private static final String NULL_PART = "%null";
  private static final KeyFormat<Object> UNDECLARED = KeyFormat.of(Object.class);

  private Spellings() {}

  /** Returns empty if the texts are too many, or depend on more than the values. */
  static Optional<List<String>> ofKey(List<@Nullable Object> values) {
    if (values.size() == 1) {
      Object value = values.get(0);
      return value == null ? Optional.of(List.of()) : combine(values, "", Spellings::keyParts);
    }
    return combine(values, ",", Spellings::keyParts)
        .filter(texts -> texts.stream().allMatch(text -> text.length() < MAX_COMPOSITE_LENGTH))
        .map(
            texts ->
                texts.stream()
                    .flatMap(t -> Stream.of('(' + t + ')', '[' + t + ']', "Array[" + t + ']'))
                    .toList());
  }

  static Optional<List<String>> ofTag(String prefix, List<@Nullable Object> values) {
    return combine(values, ":", Spellings::tagParts)
        .map(texts -> texts.stream().map(prefix::concat).filter(tag -> !tag.isEmpty()).toList());
  }

  static UUID uuid(byte[] bytes) {
    ByteBuffer halves = ByteBuffer.wrap(bytes);
    return new UUID(halves.getLong(), halves.getLong());
  }

  private static Optional<List<String>> combine(
      List<@Nullable Object> values,
      String separator,
      Function<@Nullable Object, List<String>> spell) {
    List<String> texts = List.of("");
    for (int i = 0; i < values.size(); i++) {
      List<String> parts = spell.apply(values.get(i));
      if (parts.isEmpty() || texts.size() * parts.size() > MAX_TEXTS) {
        return Optional.empty();
      }
      String joint = i == 0 ? "" : separator;
      texts = texts.stream().flatMap(text -> parts.stream().map(p -> text + joint + p)).toList();
    }
    return Optional.of(texts);
  }

  private static List<String> keyParts(@Nullable Object value) {
    if (value == null) {
      return List.of(NULL_PART);
    }
    Set<String> texts = new LinkedHashSet<>();
    for (Object form : forms(value)) {
      texts.add(declaredAsItself(form.getClass(), form));
      texts.add(UNDECLARED.text(form));
      texts.add(UNDECLARED.text(plain(form)));
    }
    return List.copyOf(texts);
  }

  private static List<String> tagParts(@Nullable Object value) {
    return value == null
        ? List.of("null")
        : forms(value).stream().map(Spellings::plain).distinct().toList();
  }

  private static <K> String declaredAsItself(Class<K> type, Object key) {
    return KeyFormat.of(type).text(type.cast(key));
  }

  private static String plain(Object form) {
    return form instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : form.toString();
  }

  /**
   * The Java values that the database takes as equal to this one, or none if there is no telling.
   */
  private static List<?> forms(Object value) {
    if (value instanceof String text) {
      return List.of(text, text.stripTrailing());
    } else if (value instanceof byte[] bytes) {
      return bytes.length == 16 ? List.of(bytes, uuid(bytes)) : List.of(value);
    } else if (value instanceof BigDecimal number) {
      int shortest = Math.min(number.scale(), Math.max(0, number.stripTrailingZeros().scale()));
      return IntStream.rangeClosed(shortest, number.scale()).mapToObj(number::setScale).toList();
    }
    boolean exact =
        value instanceof Long
            || value instanceof UUID
            || value instanceof Boolean
            || value instanceof LocalDate;
    return exact ? List.of(value) : List.of();
  }
}
