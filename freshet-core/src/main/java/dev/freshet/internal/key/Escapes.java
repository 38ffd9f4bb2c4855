package dev.freshet.internal.key;

import dev.freshet.internal.value.Digest;
import java.util.HexFormat;

/**
 * Makes any text safe to use in a key, and keeps different texts different. Part of the stored
 * format. An escape is {@code %XX} or {@code %uXXXX}, so any other use of {@code %} is free for
 * markers that no text can imitate.
 */
enum Escapes {
  NAME(":#*!~"),
  TAG(""),
  PART(",()[]");

  static final String NULL = "%null";

  private static final int MAX_LENGTH = 200;
  private static final int KEPT_LENGTH = 64;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private final String reserved;

  Escapes(String reserved) {
    this.reserved = "%{}" + reserved;
  }

  /** Returns the text itself if nothing in it needs an escape. */
  String apply(String text) {
    if (text.isEmpty()) {
      return quote(text);
    }
    int first = 0;
    while (first < text.length() && isSafe(text, first)) {
      first++;
    }
    if (first == text.length()) {
      return text;
    }
    StringBuilder out = new StringBuilder(text.length() + 8).append(text, 0, first);
    for (int i = first; i < text.length(); i++) {
      char c = text.charAt(i);
      if (isSafe(text, i)) {
        out.append(c);
      } else if (c <= 0xFF) {
        out.append('%').append(HEX.toHexDigits((byte) c));
      } else {
        out.append("%u").append(HEX.toHexDigits(c));
      }
    }
    return out.toString();
  }

  /** Marks text as a string. No escaped text starts with a quote. */
  static String quote(String safeText) {
    return '\'' + safeText + '\'';
  }

  // Fixed ranges, since Unicode's categories change with the JDK.
  private boolean isSafe(String text, int i) {
    char c = text.charAt(i);
    if (Character.isHighSurrogate(c)) {
      return i + 1 < text.length() && Character.isLowSurrogate(text.charAt(i + 1));
    } else if (Character.isLowSurrogate(c)) {
      return i > 0 && Character.isHighSurrogate(text.charAt(i - 1));
    } else if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
      return true;
    }
    boolean breaksOrReordersLine = (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return !Character.isISOControl(c)
        && !breaksOrReordersLine
        && reserved.indexOf(c) < 0
        && (c != '\'' || i > 0);
  }

  /** Replaces the tail of long escaped text with the hash of all of it. */
  static String bound(String escaped) {
    if (escaped.length() <= MAX_LENGTH) {
      return escaped;
    }
    int kept =
        Character.isLowSurrogate(escaped.charAt(KEPT_LENGTH)) ? KEPT_LENGTH - 1 : KEPT_LENGTH;
    return escaped.substring(0, kept) + "%sha256-" + HEX.formatHex(Digest.sha256(escaped));
  }
}
