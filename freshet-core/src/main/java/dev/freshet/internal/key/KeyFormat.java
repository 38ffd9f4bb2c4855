package dev.freshet.internal.key;

import java.util.Set;
import java.util.UUID;

/** How the keys of one declared type are written as text. */
public final class KeyFormat<K> {
  private KeyFormat() {}

  public static <K> KeyFormat<K> of(Class<K> type) {
    if (!Set.of(Long.class, Integer.class, String.class, UUID.class).contains(type)) {
      throw new IllegalArgumentException(type.getName() + " has no stable text");
    }
    return new KeyFormat<>();
  }

  public String text(K key) {
    return escapeTag(key.toString());
  }

  public boolean isOwnIdentity() {
    return true;
  }

  public static String escape(String name) {
    return escape(name, "%{}:#*!~");
  }

  public static String escapeTag(String tag) {
    return escape(tag, "%{}");
  }

  private static String escape(String text, String reserved) {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c) || Character.isSurrogate(c) || reserved.indexOf(c) >= 0) {
        out.append(String.format("%%u%04X", (int) c));
      } else {
        out.append(c);
      }
    }
    return out.toString();
  }
}
