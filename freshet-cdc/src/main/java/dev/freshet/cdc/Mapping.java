package dev.freshet.cdc;

import static java.util.Objects.requireNonNull;

import dev.freshet.internal.key.KeyFormat;
import dev.freshet.internal.node.Keys;
import dev.freshet.spi.Key;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says what a change to one table makes stale. It is applied to both the old and the new row.
 * Immutable.
 *
 * <pre>{@code
 * Mapping.from("product", "id").toKey("product")
 * Mapping.from("product", "category_id").toTag("category:")
 * }</pre>
 */
public final class Mapping {
  /** The names that a row stands for, or empty if they cannot be told. */
  interface Names {
    Optional<List<Key>> of(Row row);
  }

  final String table;
  final List<String> columns;
  final Names names;

  /** Covers every name that a row could stand for. */
  final Key wide;

  private final String target;

  private Mapping(Source source, String target, Key wide, Names names) {
    this.table = source.table;
    this.columns = source.columns;
    this.target = target;
    this.wide = wide;
    this.names = names;
  }

  /**
   * Starts a mapping from some columns of a table.
   *
   * @param table its name as SQL would take it, which may include a schema
   */
  public static Source from(String table, String... columns) {
    Stream.of(columns).forEach(column -> named(column, "A column"));
    return new Source(named(table, "The table"), List.of(columns));
  }

  /** Part of the stored fingerprint: a release that words it differently starts afresh. */
  @Override
  public String toString() {
    return "%s(%s) to %s".formatted(table, String.join(", ", columns), target);
  }

  private static String named(@Nullable String name, String what) {
    if (name == null || name.isBlank()) {
      throw new IllegalArgumentException(what + " of a mapping has no name. Give it one.");
    }
    return name;
  }

  /** A table and its columns, waiting to be told what they stand for. */
  public static final class Source {
    private final String table;
    private final List<String> columns;

    private Source(String table, List<String> columns) {
      this.table = table;
      this.columns = columns;
    }

    /**
     * The column is a key of this cache. Several columns are the components of a record, or the
     * elements of a list or an array, in this order.
     */
    public Mapping toKey(String cache) {
      if (columns.isEmpty()) {
        throw new IllegalArgumentException(
            "The mapping from '%s' to keys has no column. Name one, or use toWholeCache."
                .formatted(table));
      }
      return toEntries(cache, "keys of ", row -> Spellings.ofKey(row.values()));
    }

    /**
     * The function makes a key of this cache, or null if the row has none. If it throws, the whole
     * cache is invalidated.
     *
     * @param keyType the key type that the cache was declared with
     */
    public <K> Mapping toKey(
        String cache, Class<K> keyType, Function<Row, ? extends @Nullable K> key) {
      KeyFormat<K> format = KeyFormat.of(keyType);
      requireNonNull(key, "key");
      return toEntries(
          cache,
          "computed keys of ",
          row -> Optional.of(Stream.ofNullable(key.apply(row)).map(format::text).toList()));
    }

    /** Any change invalidates everything in this cache. */
    public Mapping toWholeCache(String cache) {
      Key wide = Keys.wholeCache(named(cache, "The cache"));
      return new Mapping(this, "all of " + cache, wide, row -> Optional.of(List.of(wide)));
    }

    /** The tag is this prefix followed by the columns' values, with colons between them. */
    public Mapping toTag(String prefix) {
      requireNonNull(prefix, "prefix");
      if (columns.isEmpty()) {
        named(prefix, "The tag");
      }
      return toTags("tags " + prefix, row -> Spellings.ofTag(prefix, row.values()));
    }

    /** The function makes the tags. If it throws, all tags are invalidated. */
    public Mapping toTags(Function<Row, ? extends Collection<String>> tags) {
      requireNonNull(tags, "tags");
      return toTags("computed tags", row -> Optional.of(List.copyOf(tags.apply(row))));
    }

    private Mapping toTags(String target, Function<Row, Optional<List<String>>> tags) {
      return to(target, Keys.ALL_TAGS, tags, Keys::tag);
    }

    private Mapping toEntries(
        String cache, String kind, Function<Row, Optional<List<String>>> texts) {
      String prefix = Keys.entryPrefix(named(cache, "The cache"));
      return to(kind + cache, Keys.wholeCache(cache), texts, text -> new Key(prefix + text));
    }

    private Mapping to(
        String target,
        Key wide,
        Function<Row, Optional<List<String>>> texts,
        Function<String, Key> name) {
      return new Mapping(
          this, target, wide, row -> texts.apply(row).map(all -> all.stream().map(name).toList()));
    }
  }
}
