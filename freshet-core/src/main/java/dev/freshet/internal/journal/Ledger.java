package dev.freshet.internal.journal;

import static java.util.Objects.requireNonNull;

import dev.freshet.error.FreshetException;
import dev.freshet.spi.Key;
import dev.freshet.spi.WriteQueue;
import dev.freshet.spi.WriteQueue.State;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One queue's map in the journal, and the indexes that are rebuilt from it at start. */
final class Ledger {
  private static final String HEAD = Key.RESERVED + "head";
  private static final byte LAYOUT = 1;

  private record Place(long rank, String entry) {}

  private final Map<String, byte[]> map;
  private final Map<State, NavigableSet<Place>> lines = new EnumMap<>(State.class);
  private final Set<String> batch = new LinkedHashSet<>();

  long version;
  long lastBatch;
  long turn;
  long takenAt;

  /** The latest turn's. It comes last in the head, where the first release ignores it. */
  long hold;

  Ledger(Map<String, byte[]> map) {
    this.map = map;
    for (State state : State.values()) {
      lines.put(
          state, new TreeSet<>(Comparator.comparingLong(Place::rank).thenComparing(Place::entry)));
    }
    byte[] head = map.get(HEAD);
    if (head != null) {
      readHead(ByteBuffer.wrap(head));
    }
    map.forEach(
        (entry, bytes) -> {
          if (!entry.equals(HEAD)) {
            index(new Stored(entry, bytes));
          }
        });
  }

  private void readHead(ByteBuffer head) {
    if (head.get() != LAYOUT) {
      throw new FreshetException("The journal is from a later release of Freshet. Use that one.");
    }
    version = head.getLong();
    lastBatch = head.getLong();
    turn = head.getLong();
    takenAt = head.getLong();
    hold = head.hasRemaining() ? head.getLong() : 0;
  }

  void saveHead() {
    ByteBuffer head = ByteBuffer.allocate(1 + 5 * Long.BYTES).put(LAYOUT);
    head.putLong(version).putLong(lastBatch).putLong(turn).putLong(takenAt).putLong(hold);
    map.put(HEAD, head.array());
  }

  @Nullable Stored get(String entry) {
    byte[] bytes = map.get(entry);
    return bytes == null ? null : new Stored(entry, bytes);
  }

  void save(Stored item) {
    unindex(item.entry, map.put(item.entry, item.toBytes()));
    index(item);
  }

  void remove(String entry) {
    unindex(entry, map.remove(entry));
  }

  long size() {
    return lines.values().stream().mapToLong(Set::size).sum();
  }

  long count(State state) {
    return line(state).size();
  }

  /** The lowest rank in the state, or {@link Long#MAX_VALUE} if no item is in it. */
  long firstRank(State state) {
    return line(state).isEmpty() ? Long.MAX_VALUE : line(state).first().rank();
  }

  List<Stored> first(State state, int offset, int limit) {
    return line(state).stream().skip(offset).limit(limit).map(at -> known(at.entry())).toList();
  }

  /** The first items in the state, as far as they fit into a batch. */
  List<Stored> nextBatch(State state, int limit) {
    List<Stored> items = new ArrayList<>();
    long bytes = 0;
    for (Place place : line(state)) {
      if (items.size() == limit || bytes >= WriteQueue.BATCH_BYTES) {
        break;
      }
      Stored item = known(place.entry());
      items.add(item);
      bytes += item.payload.length;
    }
    return items;
  }

  boolean hasBatch() {
    return !batch.isEmpty();
  }

  /** The items of the unsettled batch. */
  List<Stored> batch() {
    return batch.stream().map(this::known).toList();
  }

  private Stored known(String entry) {
    return requireNonNull(get(entry));
  }

  private NavigableSet<Place> line(State state) {
    return requireNonNull(lines.get(state));
  }

  private void index(Stored item) {
    line(item.state).add(new Place(item.rank, item.entry));
    if (item.versionTaken != 0) {
      batch.add(item.entry);
    }
  }

  private void unindex(String entry, byte @Nullable [] bytes) {
    if (bytes != null) {
      var old = new Stored(entry, bytes);
      line(old.state).remove(new Place(old.rank, entry));
      batch.remove(entry);
    }
  }
}
