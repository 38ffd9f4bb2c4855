package dev.freshet.internal.transaction;

import dev.freshet.internal.node.Node;
import dev.freshet.internal.write.Write;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a thread's own write was the only one of a key since some moment. Only then is the
 * value that it wrote known to be the newest: of two writers, the one that commits last need not be
 * the one that returns last.
 *
 * <p>Records do not name their writer, so they are counted. A write that went as planned leaves
 * two, and anything more is somebody else's.
 */
public final class Witness {
  private static final int RECORDS_PER_WRITE = 2;
  private static final int MAX_WRITES = 64;

  private final Node node;
  private final Caller caller;
  private final long since;
  private final Log.Tail from;
  private final List<Write> writes = new ArrayList<>();
  private final long uncommittedSeen;
  private boolean sawRollback;

  /** Starts now. In a transaction, whose view may be older, it will vouch for nothing. */
  public Witness(Node node, Caller caller) {
    this.node = node;
    this.caller = caller;
    this.since = node.clock().now();
    this.uncommittedSeen = caller.uncommittedSeen;
    this.from = caller.isPlain() ? endOfLog() : Log.Tail.MISSING;
  }

  private Log.Tail endOfLog() {
    try {
      if (node.link().isTrusted(since)) {
        node.log().syncNow();
        return node.log().tail();
      }
    } catch (StoreException e) {
      // The link has reported it.
    }
    return Log.Tail.MISSING;
  }

  /** Runs the action, taking the writes that it makes on this thread as its own. */
  public <T extends @Nullable Object> T watch(Supplier<T> action) {
    Witness outer = caller.witness;
    caller.witness = this;
    long rollbacks = caller.rollbacks;
    try {
      return action.get();
    } finally {
      caller.witness = outer;
      // An action can return normally, with a value that it never committed.
      sawRollback |= caller.rollbacks != rollbacks;
    }
  }

  void note(Write write) {
    if (writes.size() < MAX_WRITES) {
      writes.add(write);
    }
  }

  /**
   * Ask while holding the key's lease and the tags' tokens.
   *
   * @param oldest the age past which the mark of a writer who has died might be gone
   */
  public boolean sawOnlyOwnWrite(Key key, List<Key> tags, long oldest) {
    if (from.identity() == Log.NONE
        || sawRollback
        || caller.uncommittedSeen != uncommittedSeen
        || node.clock().now() - since >= oldest
        || writes.stream().noneMatch(write -> write.closedCleanly() && write.covers(key))) {
      return false;
    }
    try {
      Log.Page page = node.log().recordsAfter(from);
      return page.complete()
          && records(page, key) == RECORDS_PER_WRITE
          && tags.stream().allMatch(tag -> records(page, tag) == 0);
    } catch (StoreException e) {
      return false;
    }
  }

  private static long records(Log.Page page, Key key) {
    long closing = key.closing().hash();
    return Arrays.stream(page.hashes())
        .filter(hash -> hash == key.hash() || hash == closing)
        .count();
  }
}
