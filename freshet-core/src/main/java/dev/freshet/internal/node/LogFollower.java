package dev.freshet.internal.node;

import dev.freshet.spi.Environment;
import dev.freshet.spi.Key;
import dev.freshet.spi.Log;
import dev.freshet.spi.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Follows the log, and holds both ends of the bargain that makes the near tier safe: a reader uses
 * it only within one window of <em>sending</em> a sync, and a writer returns no sooner than one
 * window after its record was appended. So every read that starts after a write has returned rests
 * on a sync that saw the write.
 */
public final class LogFollower {
  /** The longest window that a log may have. */
  public static final Duration MAX_WINDOW = Duration.ofMillis(50);

  /** Writers wait one part in this many longer, for clocks that run at different rates. */
  private static final int DRIFT_PARTS = 50;

  /**
   * A busy node syncs ahead at three quarters of the window, to spare the store, but at half for
   * this long after a read has had to wait for a sync.
   */
  private static final long HURRY = Duration.ofMillis(20).toNanos();

  /** A claim makes other nodes' syncs write to the log, so a node that loses one holds back. */
  private static final long CLAIM_PERIOD = Duration.ofMillis(250).toNanos();

  /** A log's identity, or a claim's token, and a time by which it is known to have been there. */
  private record Sighting(long identity, long since) {}

  /** A sync, and the position that it led to. */
  private record Step(long sentAt, long position) {}

  private final Link link;
  private final Clock clock;
  private final Environment environment;
  private final Duration windowIfNew;
  private final long patience;
  private final boolean shared;

  private final Touches touches = new Touches(Log.CAPACITY);
  private final AtomicReference<@Nullable CompletableFuture<Void>> running =
      new AtomicReference<>();
  private final AtomicBoolean aheadScheduled = new AtomicBoolean();
  private final Runnable syncAhead = this::syncInBackground;
  private final AtomicLong started = new AtomicLong();

  private volatile long finished;
  private volatile long syncedAt = Clock.LONG_AGO;
  private volatile long window;
  private volatile Log.Tail tail = Log.Tail.MISSING;
  private volatile Sighting sighting = new Sighting(Log.NONE, 0);
  private volatile Sighting claim = new Sighting(Log.NONE, 0);
  private volatile boolean claimWanted = true;
  private volatile Step previous = new Step(Clock.LONG_AGO, 0);
  private volatile long lastLocalTouch;
  private volatile long hurryUntil;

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

  /** Where this node is. Note it before a fetch, to ask later what has been written since. */
  public long position() {
    return touches.position();
  }

  /** Whether a write has opened or repaired the key, and so dropped what was stored before. */
  public boolean touchedSince(long hash, long position) {
    return touches.touchedSince(hash, position);
  }

  /**
   * Like {@link #touchedSince}, but leaves out the latest sync while the one before it would still
   * do: the writers that only the latest has seen cannot have returned. Serving the old value for
   * that moment spares the database a load for each read that would have met their marks.
   */
  public boolean overdueSince(long hash, long position, long readStart) {
    Step earlier = previous;
    boolean stillGood =
        readStart - earlier.sentAt() < window && lastLocalTouch <= earlier.position();
    return touches.touchedBetween(hash, position, stillGood ? earlier.position() : Long.MAX_VALUE);
  }

  /** Whether any part of a write to the key came after the position, and so perhaps its commit. */
  public boolean writtenSince(Key key, long position) {
    return touchedSince(key.hash(), position) || touchedSince(key.closing().hash(), position);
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

  /** The end of the log at the last sync, for {@link #recordsAfter}. */
  public Log.Tail tail() {
    return tail;
  }

  /** Asks the store for the records after an earlier tail, without applying them. */
  public Log.Page recordsAfter(Log.Tail from) {
    return link.call(List.of(), store -> store.sync(from, environment.token(), windowIfNew));
  }

  /** Makes this node's own reads notice a write without waiting for a sync. */
  public void touchLocally(List<Key> keys) {
    long[] hashes = keys.stream().mapToLong(Key::hash).toArray();
    synchronized (touches) {
      touches.touch(hashes);
      lastLocalTouch = touches.position();
    }
  }

  /**
   * When no node can be serving a near copy from before an append that was answered by now. That is
   * a window after the last moment at which another node may have synced.
   */
  public long noticedEverywhereAt(List<Key> keys, Log.Tail appendedTo) {
    long now = clock.now();
    long since = firstSeen(appendedTo, now);
    long othersSyncedBy = now;
    Sighting mine = claim;
    if (shared && mine.identity() != Log.NONE && mine.identity() == appendedTo.soleReader()) {
      othersSyncedBy = mine.since();
      touchLocally(keys);
    } else if (appendedTo.identity() == Log.NONE || (shared && now - mine.since() > CLAIM_PERIOD)) {
      claimWanted = true;
      syncSoon();
    }
    // A node may still be relying on the log before this one, whose window nobody remembers.
    return Math.max(othersSyncedBy + withDrift(appendedTo.window()), since + withDrift(MAX_WINDOW));
  }

  /** When no node can still rely on a sync, if the store failed for all as it did for this one. */
  public long outageNoticedEverywhereAt() {
    return link.openedAt() + withDrift(MAX_WINDOW);
  }

  public long syncs() {
    return started.get();
  }

  private static long withDrift(Duration window) {
    return window.toNanos() + window.toNanos() / DRIFT_PARTS;
  }

  private long firstSeen(Log.Tail log, long now) {
    Sighting last = sighting;
    if (last.identity() == log.identity() && log.identity() != Log.NONE) {
      return last.since();
    }
    sighting = new Sighting(log.identity(), now);
    return now;
  }

  private void syncInBackground() {
    aheadScheduled.set(false);
    try {
      if (running.get() == null) {
        syncOrWaitForOne();
      }
    } catch (StoreException e) {
      // The link has reported it, and readers find out for themselves.
    }
  }

  private void syncOrWaitForOne() {
    var mine = new CompletableFuture<Void>();
    CompletableFuture<Void> other = running.compareAndExchange(null, mine);
    if (other == null) {
      try {
        sync();
      } finally {
        running.set(null);
        mine.complete(null);
      }
    } else if (!clock.awaitThroughInterrupts(other, clock.now() + patience)) {
      throw new StoreException(
          StoreException.Kind.UNAVAILABLE, "A sync with the store did not end in time.", null);
    }
  }

  private void sync() {
    long number = started.incrementAndGet();
    // Stamped before sending: the reply says nothing of writes made while it travelled.
    long sentAt = clock.now();
    boolean claiming = claimWanted;
    Log.Page page =
        link.call(
            List.of(),
            store -> {
              long token = environment.token();
              return store.sync(claiming ? tail.readOnlyBy(token) : tail, token, windowIfNew);
            });
    if (claiming) {
      claimWanted = false;
      claim = new Sighting(page.tail().soleReader(), clock.now());
    }
    boolean continues = shared && page.complete();
    previous = new Step(continues ? syncedAt : Clock.LONG_AGO, touches.position());
    if (page.complete()) {
      touches.touch(page.hashes());
    } else {
      touches.touchAll();
      firstSeen(page.tail(), clock.now());
    }
    tail = page.tail();
    window = page.tail().window().toNanos();
    syncedAt = sentAt;
    finished = number;
  }
}
