package dev.freshet.internal.key;

import com.fasterxml.jackson.databind.JavaType;
import dev.freshet.internal.value.Fields;
import dev.freshet.internal.value.Subtypes;
import java.lang.reflect.Array;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes one key. Atoms never contain the punctuation that joins them, and a part carries a label
 * wherever its declared type leaves room for another class, so different keys get different text.
 */
final class KeyWriter {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_CHARS = 4_000_000;

  private long chars;

  String write(@Nullable Object part, JavaType declared, int depth) {
    if (depth > MAX_DEPTH || ++chars > MAX_CHARS) {
      throw new IllegalArgumentException(
          "A cache key contains itself, is nested more than %d levels deep, or has over %d characters. Use an id or a digest as the key."
              .formatted(MAX_DEPTH, MAX_CHARS));
    }
    if (part == null) {
      return Escapes.NULL;
    }
    Class<?> type = Subtypes.classOf(part);
    if (Atoms.contains(type)) {
      return atom(part, type, declared.getRawClass());
    } else if (part instanceof List<?> list) {
      return join("[", each(list, declared.containedTypeOrUnknown(0), depth));
    } else if (part instanceof Set<?> set) {
      return join("Set[", sorted(each(set, declared.containedTypeOrUnknown(0), depth)));
    } else if (part instanceof Map<?, ?> map) {
      return join("Map[", sorted(entries(map, declared, depth)));
    } else if (part instanceof Optional<?> optional) {
      List<?> content = optional.stream().toList();
      return join("Optional[", each(content, declared.containedTypeOrUnknown(0), depth));
    } else if (type.isArray()) {
      List<?> elements =
          IntStream.range(0, Array.getLength(part)).mapToObj(i -> Array.get(part, i)).toList();
      JavaType element = declared.isArrayType() ? declared.getContentType() : KeyFormat.ANY;
      return join("Array[", each(elements, element, depth));
    }
    KeyClass keyClass = KeyClass.of(type);
    StringJoiner fields = new StringJoiner(",", label(type, declared.getRawClass()) + '(', ")");
    for (KeyClass.Part field : keyClass.parts()) {
      fields.add(write(Fields.read(field.field(), part), field.declared(), depth + 1));
    }
    keyClass.requireEqualsByParts(part);
    return fields.toString();
  }

  private String atom(Object atom, Class<?> type, Class<?> declared) {
    String text = Escapes.PART.apply(Atoms.text(atom));
    chars += text.length();
    if (type == declared || declared == ZoneId.class || Atoms.isEvident(type)) {
      return text;
    } else if (type == String.class) {
      return Atoms.looksEvident(text) ? Escapes.quote(text) : text;
    }
    String label = type.isEnum() ? label(type, declared) : Escapes.PART.apply(Atoms.label(type));
    return label + '(' + text + ')';
  }

  private static String label(Class<?> type, Class<?> declared) {
    return type == declared
        ? ""
        : Escapes.PART.apply(Subtypes.of(declared).getOrDefault(type, type.getName()));
  }

  private List<String> each(Collection<?> parts, JavaType declared, int depth) {
    List<String> texts = new ArrayList<>();
    parts.forEach(part -> texts.add(write(part, declared, depth + 1)));
    return texts;
  }

  private List<String> entries(Map<?, ?> map, JavaType declared, int depth) {
    List<String> texts = new ArrayList<>();
    map.forEach(
        (key, value) ->
            texts.add(
                "(%s,%s)"
                    .formatted(
                        write(key, declared.containedTypeOrUnknown(0), depth + 1),
                        write(value, declared.containedTypeOrUnknown(1), depth + 1))));
    return texts;
  }

  private static List<String> sorted(List<String> texts) {
    texts.sort(null);
    return texts;
  }

  private static String join(String opening, List<String> texts) {
    return opening + String.join(",", texts) + ']';
  }
}
