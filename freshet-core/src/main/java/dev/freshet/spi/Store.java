package dev.freshet.spi;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The shared tier of one namespace: a few atomic steps on entries and on the log. A store holds no
 * policy.
 *
 * <ul>
 *   <li>A step is atomic for each key, though not across keys. Lists are never empty, hold no key
 *       twice, and may be of any length. Answers come in the order asked.
 *   <li>A step is sent at most once. One that fails with {@link StoreException} may have run, may
 *       still run later, or may never run.
 *   <li>State of another epoch, which a restart or failover may have rolled back, counts as absent.
 *   <li>Any entry, and the log, may vanish at any time. All of them expire.
 *   <li>A step ends within the store's timeout, and an interrupt does not end it early: the
 *       thread's interrupt status is kept.
 *   <li>Stores are thread-safe.
 * </ul>
 */
public interface Store extends AutoCloseable {
  /** Stands where there is no token. */
  long NO_TOKEN = 0;

  /**
   * A request for a lease.
   *
   * @param replacing the token of a value that the reader found unusable, or {@link #NO_TOKEN}
   */
  record Claim(Key key, long replacing) {}

  /**
   * A value to store.
   *
   * @param expected the token of the lease, or of the value, that must still be there
   * @param token the token of the new value
   */
  @SuppressWarnings("ArrayRecordComponent") // See Entry.Value.
  record Fill(Key key, long expected, long token, byte[] payload, Duration ttl) {}

  /**
   * The answer to Close.
   *
   * @param repaired whether any key had lost the writer's mark
   * @param log the log after the last append
   */
  record Closed(boolean repaired, Log.Tail log) {}

  /** Returns the entries, changing nothing. */
  List<Entry> fetch(List<Key> keys);

  /**
   * Puts a lease on each key that is absent, or holds the value that the claim replaces.
   *
   * @return the entries afterwards: a lease with this token where it was granted
   */
  List<Entry> lease(List<Claim> claims, long token, Duration ttl);

  /** Stores each value whose key still holds a lease or a value with the expected token. */
  void fill(List<Fill> fills);

  /** Removes each lease with this token. */
  void release(List<Key> keys, long token);

  /** Restarts the life of each lease, or unexpired writer id, that equals this token. */
  void extend(List<Key> keys, long token, Duration ttl);

  /**
   * Gives each absent tag an empty value with this token, and makes each tag that has a value last
   * at least {@code ttl}.
   *
   * @return the entries afterwards
   */
  List<Entry> stamp(List<Key> tags, long token, Duration ttl);

  /**
   * Drops any value or lease and adds the writer's id to the mark. Each id expires on its own, and
   * the mark goes with its last id.
   */
  void mark(List<Key> keys, long writer, Duration ttl);

  /**
   * Removes the writer's id from each mark. Where the id is missing or has expired, repairs: drops
   * any value or lease, keeping other writers' ids.
   *
   * @return whether any key needed repair
   */
  boolean unmark(List<Key> keys, long writer);

  /** Adds the keys' hashes to the log, if there is one. Never creates it. */
  Log.Tail append(List<Key> keys);

  /**
   * Returns the log's records after {@code from}, first creating an empty log with the given token
   * as its identity if there is none.
   *
   * <p>The log's sole reader becomes that of {@code from} if it already is, or if that is this
   * sync's own token, which is how a node claims the place. Any other sync leaves it with none.
   */
  Log.Page sync(Log.Tail from, long token, Duration windowIfNew);

  /** Offers syncs that can travel with other steps. A store is free to take none. Does no I/O. */
  default void carry(Log.Passenger passenger) {}

  /** Open, which goes before a commit. A store may make its halves one atomic step. */
  default Log.Tail open(List<Key> keys, long writer, Duration ttl) {
    // Mark first: a node that has seen the record must not be able to fetch the old value again.
    mark(keys, writer, ttl);
    return append(keys);
  }

  /** Close, which goes after a commit. A store may make its halves one atomic step. */
  default Closed close(List<Key> keys, long writer) {
    // Append first: a reader with an old view that gets a lease must then find the record.
    Log.Tail log = append(keys.stream().map(Key::closing).toList());
    boolean repaired = unmark(keys, writer);
    return new Closed(repaired, repaired ? append(keys) : log);
  }

  /**
   * Keeps a note for operators' tools, which {@link #fetch} returns as a value. Nothing depends on
   * it, so a store that no tool can reach, or that is full, may leave it out.
   */
  default void note(Key key, byte[] text, Duration ttl) {}

  /** Releases connections and threads. Entries stay for other nodes. */
  @Override
  void close();

  /**
   * The copy of a {@linkplain Key#isWide wide} tag that an entry depends on. A sharded store keeps
   * copies beside the entries, so that losing one shard does not void the others; {@link #mark},
   * {@link #unmark} and {@link #extend} on the tag itself then reach every copy. Does no I/O once
   * any step has succeeded.
   */
  default Key copyFor(Key wideTag, Key entry) {
    return wideTag;
  }

  /** How many changes of epoch this client has noticed. Does no I/O. */
  default long epochChanges() {
    return 0;
  }

  /** The namespace that it was opened for, if it has any. */
  default Optional<String> namespace() {
    return Optional.empty();
  }

  /** Whether other nodes may use this store. If not, a writer has nobody to wait for. */
  default boolean isShared() {
    return true;
  }
}
