package dev.freshet.spi;

import org.jspecify.annotations.Nullable;

/**
 * The name of an entry within a namespace, with the hash that stands for it in the log.
 *
 * <p>The text is well-formed Unicode without control characters. It has no braces except those that
 * {@link #placed} adds.
 */
public final class Key {
  /** Starts the text of a tag that covers a whole cache, or all tags. */
  public static final char WIDE = '*';

  /** No key starts with this, so a store may use it for names of its own, such as the log's. */
  public static final char RESERVED = '!';

  private static final long FNV_OFFSET = 0xcbf29ce484222325L;
  private static final long FNV_PRIME = 0x100000001b3L;

  private final String text;
  private final long hash;

  /** Wraps text that is already encoded and escaped. */
  public Key(String text) {
    this(text, hashUpToPlacement(text));
  }

  private Key(String text, long hash) {
    this.text = text;
    this.hash = hash;
  }

  // Part of the stored format: every release must compute the same hash.
  private static long hashUpToPlacement(String text) {
    long hash = FNV_OFFSET;
    for (int i = 0; i < text.length() && text.charAt(i) != '{'; i++) {
      hash = (hash ^ text.charAt(i)) * FNV_PRIME;
    }
    return hash << 1;
  }

  /** The name, without the namespace. */
  public String text() {
    return text;
  }

  /** What the log records. A collision costs a needless miss, never a stale read. */
  public long hash() {
    return hash;
  }

  /**
   * What Close appends to the log: this key with the hash's lowest bit set, which is otherwise
   * clear. It matters to loads that were under way, but need not drop near copies a second time.
   */
  public Key closing() {
    return new Key(text, closing(hash));
  }

  /** The hash of the {@link #closing()} key of a key with this hash. */
  public static long closing(long hash) {
    return hash | 1;
  }

  /** Whether a record of the log is that of a {@link #closing} key. */
  public static boolean isClosing(long hash) {
    return (hash & 1) != 0;
  }

  /** Whether this is a tag that so many entries depend on that a store may keep copies of it. */
  public boolean isWide() {
    return text.charAt(0) == WIDE;
  }

  /** Names one copy of a wide tag. All copies share the tag's hash. See {@link Store#copyFor}. */
  public Key placed(String placement) {
    return new Key(text + '{' + placement + '}');
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Key key && hash == key.hash && text.equals(key.text);
  }

  @Override
  public int hashCode() {
    return Long.hashCode(hash);
  }

  @Override
  public String toString() {
    return text;
  }
}
