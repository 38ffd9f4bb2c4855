package dev.freshet.internal.read;

import dev.freshet.internal.node.Clock;
import dev.freshet.spi.Key;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One call of a loader, and what it has come to depend on by reading caches and naming tags. */
final class Load {
  /** A value that rests on more tags and entries than this is not cached. */
  static final int MAX_STAMPS = 256;

  final @Nullable Load outer;
  final Set<Key> keys;

  final Map<Key, Long> read = new LinkedHashMap<>();
  final Set<Key> tags = new LinkedHashSet<>();

  /** A value lives no longer than what it was made from. */
  long expiresAt = Clock.NEVER;

  /** It read something with no token or with two, so a write might not be traced to its value. */
  boolean untraceable;

  /** Its loader has asked that its values reach nobody but the caller. */
  boolean vetoed;

  /** Likewise, for absent rows only. */
  boolean absenceVetoed;

  Load(@Nullable Load outer, Set<Key> keys) {
    this.outer = outer;
    this.keys = keys;
  }

  void dependOn(@Nullable Copy<?> inner) {
    if (inner == null) {
      untraceable = true;
    } else if (read.size() <= MAX_STAMPS) {
      dependOn(inner.key, inner.token);
      inner.stamps.forEach(stamp -> dependOn(stamp.key(), stamp.token()));
      expiresAt = Math.min(expiresAt, inner.expiresAt);
    }
  }

  private void dependOn(Key key, long token) {
    Long other = read.putIfAbsent(key, token);
    // One of the two is out of date, and not always the first: a batch resolves in any order.
    untraceable |= other != null && other != token;
  }

  void tag(Key tag) {
    if (tags.size() <= MAX_STAMPS) {
      tags.add(tag);
    }
  }

  /** The innermost load on this thread that is for the key. */
  @Nullable Load loading(Key key) {
    Load load = this;
    while (load != null && !load.keys.contains(key)) {
      load = load.outer;
    }
    return load;
  }
}
