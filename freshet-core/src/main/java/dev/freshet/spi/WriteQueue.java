package dev.freshet.spi;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One cache's writes that the database may lack, as one item for each entry.
 *
 * <ul>
 *   <li>A step is atomic as a whole. As for a {@link Store}, it is sent at most once, and one that
 *       fails with {@link StoreException} may have run or may still run.
 *   <li>Nothing expires, and nothing depends on the store's epoch.
 *   <li>Lists are never empty, and name no entry twice. Payloads are opaque.
 *   <li>Instants are microseconds on the queue's own clock. An item's version is the instant of its
 *       last change, moved up where needed so that versions only rise.
 * </ul>
 */
@SuppressWarnings("ArrayRecordComponent") // See Entry.Value.
public interface WriteQueue {
  /** The largest sum that an item can hold, in either direction. */
  long MAX_AMOUNT = 1L << 52;

  /** A batch ends with the item that brings its payloads to about this size. */
  int BATCH_BYTES = 4 << 20;

  /** Where an item stands. It can be {@linkplain #find found} in every state. */
  enum State {
    /** In line for the database, by the age of its oldest unwritten change. */
    WAITING,
    /** The database did not take it, and it is tried again, alone, when it is due. */
    RETRYING,
    /** Written, but a flusher that may still be running could overwrite it with an older value. */
    HELD,
    /** A dead letter, which is not tried again until it is replayed or replaced. */
    DEAD
  }

  /**
   * Replaces an item's payload, and adds to its amount. A change with no delta also clears its
   * rejections. A held item goes back in line, and so does a dead one if there is no delta.
   */
  record Change(Key entry, byte[] payload, long delta) {}

  /**
   * What is queued for one entry.
   *
   * @param amount the sum of the deltas that are not settled as written
   * @param amountTaken how much of that is in the unsettled batch
   * @param reason why it is a dead letter, or ""
   */
  record Item(
      Key entry, byte[] payload, long amount, long amountTaken, int rejections, String reason) {}

  /** What became of an enqueue. */
  enum Admission {
    QUEUED,
    /** Queued, but the {@link Queues.Confirmation} did not come in time. */
    UNCONFIRMED,
    /** Nothing changed, because there is no room. */
    FULL,
    /** Nothing changed, because the deadline had passed. */
    LATE
  }

  /**
   * The answer to an enqueue.
   *
   * @param log the log after the append, if the queue {@link #invalidates} and anything changed
   */
  record Receipt(Admission admission, long now, long waiting, Log.@Nullable Tail log) {}

  /**
   * Items by entry.
   *
   * @param lastBatch the number of the latest batch taken
   */
  record Found(long lastBatch, Map<Key, Item> items) {}

  /**
   * The queue at a glance.
   *
   * @param now no earlier than any version
   * @param oldest since when the first in line has waited, or {@link Long#MAX_VALUE} if none does
   * @param due whether a batch is unsettled, or a retrying or held item is due
   * @param busy whether a flusher has the turn
   */
  record Status(
      long now,
      long waiting,
      long retrying,
      long held,
      long dead,
      long oldest,
      boolean due,
      boolean busy) {}

  /**
   * A flusher's claim to the next batch.
   *
   * @param id random, and used for one batch
   * @param floor a number that a new batch must exceed by at least two, as it does the last batch's
   * @param resume whether an unsettled batch is handed out again, with its number and amounts,
   *     rather than dissolved
   * @param hold for how long the items of a dissolved batch are held after being written: the
   *     longer of what the turn that took it and the turn that dissolves it say
   * @param lineFirst whether the line goes ahead of a retrying item that is due. The item of a
   *     dissolved batch of one then becomes such an item.
   */
  record Turn(
      long id,
      Duration life,
      int limit,
      long floor,
      boolean resume,
      Duration hold,
      boolean lineFirst) {
    /** A turn in which retrying items go first. */
    public Turn(long id, Duration life, int limit, long floor, boolean resume, Duration hold) {
      this(id, life, limit, floor, resume, hold, false);
    }
  }

  /**
   * Items that go to the database together.
   *
   * @param fresh whether it is sure that no earlier turn had this batch
   */
  record Batch(long number, List<Item> items, boolean fresh) {
    /** A batch that an earlier turn may have had. */
    public Batch(long number, List<Item> items) {
      this(number, items, false);
    }
  }

  /** What became of one item of a batch. */
  enum Fate {
    /** The database has it. It goes, unless it has changed since it was taken, or is held. */
    WRITTEN,
    /** It stays as it is. */
    RETURNED,
    /** It is retried after the delay. */
    POSTPONED,
    /** The same, with one more rejection to its name. */
    REJECTED,
    /** It becomes a dead letter. If it was replaced since it was taken, it is postponed. */
    DEAD
  }

  /**
   * An item's fate.
   *
   * @param delay until it is due again if it is retried, or if it is held and the hold lasts
   */
  record Verdict(Key entry, Fate fate, Duration delay, String reason) {}

  /** Adds the queue to {@link Queues#queueNames}. */
  void register();

  /** The ways in which the server could lose the queue, each naming its fix. */
  List<String> risks();

  /**
   * Whether {@link #enqueue} and {@link #settle} can, in the same step, do what {@link Store#close}
   * does for a writer with no mark. Does no I/O once any step has succeeded.
   */
  boolean invalidates();

  /**
   * Makes all of the changes, or none.
   *
   * @param capacity how many items there may be afterwards, if any is new
   * @param deadline the last instant at which the step may take effect
   * @param invalidate whether to invalidate the entries, if the queue {@link #invalidates}
   */
  Receipt enqueue(List<Change> changes, long capacity, long deadline, boolean invalidate);

  /** Returns the items of these entries, changing nothing. Atomic only for a single entry. */
  Found find(List<Key> entries);

  /** Changes nothing. */
  Status status();

  /**
   * Says that a flusher which reads this format will be there for {@code life}, and restarts the
   * life of the turn if it is the latest and is not over.
   *
   * @return the formats of the flushers that are there
   */
  Set<Long> attend(long format, long turn, Duration life);

  /** The same, for a flusher that counts as there for {@code stay}, however short its turn is. */
  default Set<Long> attend(long format, long turn, Duration life, Duration stay) {
    return attend(format, turn, life);
  }

  /**
   * Takes the turn and a batch: a retrying item that is due, alone, or else the first in line,
   * which held items join when due. There are no items if it is another flusher's turn. A retrying
   * item whose batch is dissolved waits, from the end of that turn, for as long as the turn took,
   * up to a minute.
   */
  Batch take(Turn turn);

  /**
   * Ends a turn, with a verdict for each item of its batch. If another turn has been taken since,
   * it only ends the holds that this one caused, and puts those items back in line.
   *
   * @param invalidate whether to invalidate the written entries, if the queue {@link #invalidates}
   * @return the log after the append, if there was one
   */
  Log.@Nullable Tail settle(long turn, List<Verdict> verdicts, boolean invalidate);

  /** Ends a turn whose write may yet land, leaving its batch unsettled. */
  void abandon(long turn);

  /** Returns items in one state, oldest first. Changes nothing. */
  List<Item> list(State state, int offset, int limit);

  /** Puts those of the items that are dead letters back in line, and returns how many were. */
  int replay(List<Key> entries);

  /**
   * Deletes the item if it is a dead letter, and returns whether it was. Reads then see the
   * database again, so surround it with {@link Store#open} and {@link Store#close}.
   */
  boolean discard(Key entry);
}
