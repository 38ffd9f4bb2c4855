package dev.freshet.internal.node;

import static java.util.Objects.requireNonNull;

import dev.freshet.spi.Environment;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Follows the log, which is the reader's end of the bargain that makes the near tier safe: a reader
 * uses it only within one window of <em>sending</em> a sync, and a writer returns no sooner than
 * one window after its record was appended. So every read that starts after a write has returned
 * rests on a sync that saw the write.
 *
 * <p>By the same bargain, a write that one sync missed and the next has found cannot return within
 * a window of the first. Its record is <em>due</em> then, and until then the old value is legal.
 */
public final class LogFollower implements Log.Passenger {
  /** The longest window that a log may have. */
  public static final Duration MAX_WINDOW = Duration.ofMillis(50);

  /**
   * A busy node syncs ahead at three quarters of the window, to spare the store, but at half for
   * this long after a read has had to wait for a sync.
   */
  private static final long HURRY = Duration.ofMillis(20).toNanos();

  /** A sync that travels with another step costs little, so it may go this often in a window. */
  private static final int RIDES_PER_WINDOW = 8;

  final Tenure tenure = new Tenure();

  private final Link link;
  private final Clock clock;
  private final Environment environment;
  private final Duration windowIfNew;
  private final long patience;
  private final boolean shared;
  private final Touches touches = new Touches(Log.CAPACITY);
  private final AtomicReference<@Nullable Sync> running = new AtomicReference<>();
  private final AtomicBoolean aheadScheduled = new AtomicBoolean();
  private final Runnable syncAhead = this::syncInBackground;
  private final AtomicLong started = new AtomicLong();

  private volatile long finished;
  private volatile long syncedAt = Clock.LONG_AGO;
  private volatile long window;
  private volatile Log.Tail tail = Log.Tail.MISSING;
  private volatile boolean rideWanted;
  private volatile long hurryUntil;
  private volatile Runnable onForgetting = () -> {};

  /** Belongs to the sync that is under way. */
  private long warnedAt;

  LogFollower(
      Link link,
      Clock clock,
      Environment environment,
      Duration windowIfNew,
      Duration timeout,
      boolean shared) {
    this.link = link;
    this.clock = clock;
    this.environment = environment;
    this.windowIfNew = windowIfNew;
    this.patience = 3 * timeout.toNanos();
    this.shared = shared;
  }

  /**
   * Has the listener told well before the node forgets records, after which a question about an
   * older position gets a cautious yes. It must not block.
   */
  public void beforeForgetting(Runnable listener) {
    onForgetting = listener;
  }

  /** Where this node is. Note it before a fetch, to ask later what has been written since. */
  public long position() {
    return touches.position();
  }

  /** Whether a write has opened or repaired the key, and so dropped what was stored before. */
  public boolean touchedSince(long hash, long position) {
    return touches.dueSince(hash, position, Clock.NEVER);
  }

  /** Like {@link #touchedSince}, but only for writes that may have returned by {@code time}. */
  public boolean dueSince(long hash, long position, long time) {
    return touches.dueSince(hash, position, time);
  }

  /** Whether a write to the key has closed after the position. */
  public boolean closedSince(long hash, long position) {
    return touchedSince(Key.closing(hash), position);
  }

  /** Whether any part of a write to the key came after the position, and so perhaps its commit. */
  public boolean writtenSince(Key key, long position) {
    return writtenSince(key, position, Clock.NEVER);
  }

  /** Like {@link #writtenSince(Key, long)}, but only for parts that are due by {@code time}. */
  public boolean writtenSince(Key key, long position, long time) {
    return dueSince(key.hash(), position, time)
        || dueSince(Key.closing(key.hash()), position, time);
  }

  /**
   * Whether this node knows of every write that returned before {@code readStart}, give or take the
   * staleness that the reader allows. Ask this first, and about keys afterwards.
   */
  public boolean isFresh(long readStart, long staleness) {
    if (!shared) {
      return true; // Every writer is on this node, and syncs before it returns.
    }
    long age = readStart - syncedAt;
    long limit = Math.max(window, staleness);
    if (age >= limit) {
      return false;
    }
    if (!rideWanted && age > limit / RIDES_PER_WINDOW) {
      rideWanted = true;
    }
    if (age > (readStart < hurryUntil ? limit / 2 : limit - limit / 4)) {
      syncSoon();
    }
    return true;
  }

  /** Syncs until {@link #isFresh}. */
  public void catchUp(long readStart, long staleness) {
    while (!isFresh(readStart, staleness)) {
      hurryUntil = readStart + HURRY;
      syncOrWaitForOne();
    }
  }

  /** Returns once a sync that was sent after this call began has been applied. */
  public void syncNow() {
    long wanted = started.get() + 1;
    while (finished < wanted) {
      syncOrWaitForOne();
    }
  }

  /** Syncs in the background, so that the reads to come need not. */
  public void syncSoon() {
    if (running.get() == null
        && !aheadScheduled.get()
        && aheadScheduled.compareAndSet(false, true)) {
      environment.schedule(syncAhead, 0);
    }
  }

  @Override
  public Log.@Nullable Tail board() {
    boolean boards = rideWanted && !tenure.claimWanted && running.get() == null && begin() == null;
    return boards ? tail : null;
  }

  @Override
  public void arrive(Log.@Nullable Page page) {
    end(page);
    if (page == null && link.isReachable()) {
      syncSoon();
    }
  }

  /** The end of the log at the last sync, for {@link #recordsAfter}. */
  public Log.Tail tail() {
    return tail;
  }

  /** Asks the store for the records after an earlier tail, without applying them. */
  public Log.Page recordsAfter(Log.Tail from) {
    return link.call(List.of(), store -> store.sync(from, environment.token(), windowIfNew));
  }

  /** Makes this node's own reads notice a write without waiting for a sync. */
  public void touchLocally(List<Key> keys, long due) {
    long[] hashes = new long[keys.size()];
    Arrays.setAll(hashes, i -> keys.get(i).hash());
    touches.touch(hashes, due);
  }

  public long syncs() {
    return started.get();
  }

  private void syncInBackground() {
    aheadScheduled.set(false);
    try {
      if (begin() == null) {
        sync();
      }
    } catch (StoreException e) {
      // The link has reported it, and readers find out for themselves.
    }
  }

  private void syncOrWaitForOne() {
    Sync other = begin();
    if (other == null) {
      sync();
    } else if (!clock.awaitThroughInterrupts(other.ended, clock.now() + patience)) {
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE, "A sync with the store did not end in time.", null);
    }
  }

  /** Returns the sync that is in the way, or null if the caller is to send one and then end it. */
  private @Nullable Sync begin() {
    var mine = new Sync();
    Sync other = running.compareAndExchange(null, mine);
    if (other == null) {
      mine.number = started.incrementAndGet();
      // Stamped before sending: the reply says nothing of writes made while it travelled.
      mine.sentAt = clock.now();
    }
    return other;
  }

  private void sync() {
    Log.Page page = null;
    try {
      boolean claiming = tenure.claimWanted;
      page =
          link.call(
              List.of(),
              store -> {
                long token = environment.token();
                return store.sync(claiming ? tail.readOnlyBy(token) : tail, token, windowIfNew);
              });
      if (claiming) {
        tenure.claimWanted = false;
        tenure.claim = new Tenure.Sighting(page.tail().soleReader(), clock.now());
      }
    } finally {
      end(page);
    }
  }

  private void end(Log.@Nullable Page page) {
    Sync sync = requireNonNull(running.get());
    try {
      if (page != null) {
        apply(page, sync);
      }
    } finally {
      rideWanted = false;
      running.set(null);
      sync.ended.complete(null);
    }
  }

  private void apply(Log.Page page, Sync sync) {
    if (page.complete()) {
      touches.touch(page.hashes(), shared ? syncedAt + window : Clock.LONG_AGO);
    } else {
      touches.touchAll();
      tenure.firstSeen(page.tail(), clock.now());
    }
    tail = page.tail();
    window = page.tail().window().toNanos();
    syncedAt = sync.sentAt;
    finished = sync.number;
    if (position() - warnedAt >= Log.CAPACITY / 2) {
      warnedAt = position();
      onForgetting.run();
    }
  }

  /** The one sync that is under way. Only its sender uses the numbers. */
  private static final class Sync {
    final CompletableFuture<Void> ended = new CompletableFuture<>();
    long number;
    long sentAt;
  }
}
