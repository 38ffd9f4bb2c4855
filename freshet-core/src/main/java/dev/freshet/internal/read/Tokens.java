package dev.freshet.internal.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.freshet.internal.node.Node;
import dev.freshet.spi.Entry;
import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tokens of tags as this node last saw them, so that checking one rarely asks the store. */
final class Tokens {
  /** Asking again this often also keeps a tag in use from looking cold to the store's eviction. */
  private static final long MEMORY = Duration.ofSeconds(60).toNanos();

  private static final int MAX_KNOWN = 100_000;

  /**
   * A token that the store held.
   *
   * @param position the node's, from before it asked
   * @param seenAt when the answer had arrived
   * @param lastsUntil when the store will let the tag expire
   */
  record Known(long token, long position, long seenAt, long lastsUntil) {}

  private final Node node;
  private final Cache<Key, Known> known =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_KNOWN).build();

  Tokens(Node node) {
    this.node = node;
  }

  /** The tag's token, unless the log has named the tag since. As fresh as the log is. */
  @Nullable Known recall(Key tag, long now) {
    Known last = known.policy().getIfPresentQuietly(tag);
    boolean usable =
        last != null
            && now < Math.min(last.seenAt() + MEMORY, last.lastsUntil())
            && !node.log().touchedSince(tag.hash(), last.position());
    return usable ? last : null;
  }

  /** Records the answer to a step sent at that position and time. */
  @Nullable Known learn(Key tag, Entry entry, long position, long sentAt) {
    if (!(entry instanceof Entry.Value value)) {
      known.invalidate(tag);
      return null;
    }
    long now = node.clock().now();
    long lastsUntil = sentAt + value.timeLeft().toNanos();
    var learned = new Known(value.token(), position, now, lastsUntil);
    known.put(tag, learned);
    return learned;
  }

  /**
   * The tags' tokens for a value that is about to be stored, creating those that are absent and
   * making all of them outlast it. A tag that is being written has no token, and is left out.
   */
  Map<Key, Known> take(Collection<Key> tags, long lifeNanos) {
    long now = node.clock().now();
    Map<Key, Known> taken = new HashMap<>();
    List<Key> unknown = new ArrayList<>();
    for (Key tag : tags) {
      Known last = recall(tag, now);
      if (last != null && last.lastsUntil() >= now + lifeNanos) {
        taken.put(tag, last);
      } else {
        unknown.add(tag);
      }
    }
    if (!unknown.isEmpty()) {
      long position = node.log().position();
      Duration ttl = Duration.ofNanos(lifeNanos + 2 * MEMORY);
      List<Entry> entries = node.link().call(unknown, store -> stamp(store, unknown, ttl));
      for (int i = 0; i < unknown.size(); i++) {
        Known learned = learn(unknown.get(i), entries.get(i), position, now);
        if (learned != null) {
          taken.put(unknown.get(i), learned);
        }
      }
    }
    return taken;
  }

  private List<Entry> stamp(Store store, List<Key> tags, Duration ttl) {
    return store.stamp(tags, node.environment().token(), ttl);
  }
}
