package dev.freshet.internal.read;

import dev.freshet.internal.node.Keepalive;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.read.Tokens.Known;
import dev.freshet.internal.transaction.View;
import dev.freshet.spi.Key;
import dev.freshet.spi.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out the stamps of one load's values, and which values are too old to have any.
 *
 * <p>A lease or a token vouches only for a view of the database that began after it was taken. That
 * fails for a load inside a snapshot transaction, and for a tag that is known only after the load.
 * Such a value is stored only if a new sync shows no write to those keys since the view began, and
 * the view is young enough that the mark of a writer who died since would still be there.
 */
final class Stamping<K, V> {
  static final long OLDEST_VIEW = Keepalive.MARK_LIFE.toNanos() / 2;

  private final CacheState<K, V> cache;
  private final Node node;

  private Map<Key, Known> before = Map.of();
  private View view = new View(0, 0);
  private boolean inSnapshot;
  private boolean sawLateTags;

  Stamping(CacheState<K, V> cache) {
    this.cache = cache;
    this.node = cache.node;
  }

  boolean sawLateTags() {
    return sawLateTags;
  }

  /** Takes the tokens of the tags that are known already. */
  void beforeLoad(Collection<Request<K, V>> requests, @Nullable View snapshot) {
    Set<Key> tags = new LinkedHashSet<>();
    requests.forEach(request -> tags.addAll(request.earlyTags));
    try {
      Settings<K, V> settings = cache.settings;
      before =
          cache.reads.tokens.take(tags, settings.ttl().plus(settings.staleIfError()).toNanos());
    } catch (StoreException e) {
      // With no tokens, nothing is stored.
    }
    inSnapshot = snapshot != null;
    view = snapshot != null ? snapshot : new View(node.log().position(), node.clock().now());
  }

  /**
   * The stamps of each value that may be stored.
   *
   * @param life how long the tags have to last
   * @throws StoreException if the store cannot be asked
   */
  Map<Request<K, V>, List<Stamp>> afterLoad(
      Collection<Request<K, V>> requests, Load load, long life) {
    Map<Request<K, V>, Set<Key>> tagsOf = new LinkedHashMap<>();
    Set<Key> allTags = new LinkedHashSet<>();
    for (Request<K, V> request : requests) {
      Set<Key> tags = tagsOf(request, load);
      if (tags.size() + load.read.size() > Load.MAX_STAMPS) {
        cache.notCached(
            request,
            "it depends on more than %d tags and entries. Give it one broader tag instead."
                .formatted(Load.MAX_STAMPS));
      } else {
        tagsOf.put(request, tags);
        allTags.addAll(tags);
      }
    }
    Map<Key, Known> after = cache.reads.tokens.take(allTags, life);

    Map<Request<K, V>, List<Stamp>> stamped = new LinkedHashMap<>();
    Map<Request<K, V>, List<Key>> unvouched = new LinkedHashMap<>();
    tagsOf.forEach(
        (request, tags) -> {
          List<Key> late = new ArrayList<>();
          List<Stamp> stamps = stamp(request, tags, load, after, late);
          if (stamps != null) {
            stamped.put(request, stamps);
            if (!late.isEmpty()) {
              unvouched.put(request, late);
            }
          }
        });
    if (!unvouched.isEmpty()) {
      boolean young = node.clock().now() - view.since() < OLDEST_VIEW;
      node.log().syncNow();
      unvouched.forEach(
          (request, late) -> {
            if (!young || anyTouched(late)) {
              stamped.remove(request);
            }
          });
    }
    return stamped;
  }

  private Set<Key> tagsOf(Request<K, V> request, Load load) {
    Set<Key> tags = new LinkedHashSet<>(request.earlyTags);
    load.tags.forEach(tag -> cache.addTag(tags, tag, request.name));
    if (cache.settings.valueTags() != null && request.value != null) {
      cache.addTags(
          tags, cache.settings.valueTags().apply(request.key, request.value), request.name);
    }
    sawLateTags |= tags.size() > request.earlyTags.size();
    return tags;
  }

  /** Returns null if a tag is being written or has been. Lists in {@code late} what to check. */
  private @Nullable List<Stamp> stamp(
      Request<K, V> request, Set<Key> tags, Load load, Map<Key, Known> after, List<Key> late) {
    List<Stamp> stamps = new ArrayList<>();
    for (Key tag : tags) {
      Known now = after.get(tag);
      Known early = before.get(tag);
      if (now == null || (early != null && early.token() != now.token())) {
        return null;
      }
      Long read = load.read.get(tag);
      if (read != null && read != now.token()) {
        return null;
      }
      stamps.add(new Stamp(tag, now.token()));
      if (early == null && now.seenAt() >= view.since()) {
        late.add(tag);
      }
    }
    load.read.forEach(
        (key, token) -> {
          if (!tags.contains(key)) {
            stamps.add(new Stamp(key, token));
          }
        });
    if (inSnapshot) {
      late.add(request.name);
      stamps.forEach(stamp -> late.add(stamp.key()));
    }
    return List.copyOf(stamps);
  }

  private boolean anyTouched(List<Key> keys) {
    return keys.stream().anyMatch(key -> node.log().writtenSince(key, view.position()));
  }
}
