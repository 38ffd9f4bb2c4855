package dev.freshet.cli.ops;

import dev.freshet.internal.key.KeyFormat;
import dev.freshet.internal.node.Keys;
import dev.freshet.spi.Key;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * From what an operator types to names in the store, and back. The command does not know a cache's
 * key type, so one argument stands for every name that it could mean.
 */
final class Names {
  /** What could be pasted from a name in the store. */
  private static final Pattern ESCAPED = Pattern.compile("[^{}\\p{Cc}]+");

  /** What a name stands for. */
  enum Kind {
    ENTRY,
    TAG,
    CACHE,
    ALL_TAGS,
    /** Freshet's bookkeeping, or somebody else's key. */
    OTHER;

    String label() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** A name, without the marks of its kind. */
  record Name(Kind kind, String text) {
    /** For an entry or a whole cache. */
    String cache() {
      return kind == Kind.ENTRY ? text.substring(0, text.indexOf(':')) : text;
    }

    /** For an entry. */
    String key() {
      return text.substring(text.indexOf(':') + 1);
    }
  }

  private Names() {}

  static Name of(Key key) {
    String text = key.text().replaceFirst("\\{\\d+}$", "");
    if (text.equals(Keys.ALL_TAGS.text())) {
      return new Name(Kind.ALL_TAGS, "");
    } else if (text.indexOf(Key.WIDE) == 0) {
      return new Name(Kind.CACHE, text.substring(1));
    } else if (text.indexOf(Keys.TAG) == 0) {
      return new Name(Kind.TAG, text.substring(1));
    }
    boolean own = text.indexOf(Key.RESERVED) == 0 || text.indexOf(Keys.SIDE) == 0;
    return new Name(own || text.indexOf(':') < 1 ? Kind.OTHER : Kind.ENTRY, text);
  }

  /** The cache's name as the application has it, or as {@code caches} prints it. */
  static List<String> caches(String typed) {
    Stream<String> printed = asPrinted(typed).filter(name -> name.matches("[^:#*!~]*%[^:#*!~]*"));
    return Stream.concat(Stream.of(KeyFormat.escape(typed)), printed).distinct().toList();
  }

  static List<Key> wholeCache(String typed) {
    return caches(typed).stream().map(cache -> new Key(Key.WIDE + cache)).toList();
  }

  /** The key as its text, as a String key, or as a String where the key type is Object. */
  static List<Key> entries(String cache, String typed) {
    Stream<String> asString =
        Stream.of(KeyFormat.of(String.class).text(typed), KeyFormat.of(Object.class).text(typed));
    return Stream.concat(asPrinted(typed), asString)
        .distinct()
        .flatMap(key -> caches(cache).stream().map(name -> new Key(name + ':' + key)))
        .toList();
  }

  static List<Key> tags(String typed) {
    Stream<Key> printed = asPrinted(typed).map(tag -> new Key(Keys.TAG + tag));
    return Stream.concat(Stream.of(Keys.tag(typed)), printed).distinct().toList();
  }

  private static Stream<String> asPrinted(String typed) {
    // Otherwise the wrong key would be invalidated, with every sign of success.
    if (typed.contains("\uFFFD")) {
      throw new IllegalArgumentException(
          "An argument is not text in this locale's encoding. Set LC_ALL=C.UTF-8.");
    }
    return Stream.of(typed).filter(ESCAPED.asMatchPredicate());
  }
}
