package dev.freshet.internal.node;

import dev.freshet.internal.key.KeyFormat;
import dev.freshet.spi.Key;

/** The kinds of name in a namespace, told apart by their first character. */
public final class Keys {
  public static final char TAG = '#';
  public static final char SIDE = '~';

  /** The wide tag of every entry that has a tag of the user's. */
  public static final Key ALL_TAGS = new Key("" + Key.WIDE + TAG);

  private Keys() {}

  /** What goes before a key's text to name its entry. */
  public static String entryPrefix(String cache) {
    return KeyFormat.escape(cache) + ':';
  }

  public static Key tag(String tag) {
    if (tag == null || tag.isEmpty()) {
      throw new IllegalArgumentException(
          "A tag is null or empty. Name what the value depends on, such as \"category:7\".");
    }
    return new Key(TAG + KeyFormat.escapeTag(tag));
  }

  /** The wide tag of every entry in the cache. */
  public static Key wholeCache(String cache) {
    return new Key(Key.WIDE + KeyFormat.escape(cache));
  }

  /** Bookkeeping that belongs to a key but must outlive, or stand beside, its entry. */
  public static Key beside(Key key, String purpose) {
    return new Key(SIDE + purpose + ':' + key.text());
  }

  /** A wide tag whose invalidation covers this key's, for when there is no room to list keys. */
  public static Key widen(Key key) {
    String text = key.text();
    if (key.isWide()) {
      return key;
    }
    return text.charAt(0) == TAG
        ? ALL_TAGS
        : new Key(Key.WIDE + text.substring(0, text.indexOf(':')));
  }
}
