package dev.freshet.cdc;

import dev.freshet.error.FreshetException;
import dev.freshet.spi.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One spell as the active follower: from taking the lock until anything goes wrong.
 *
 * <p>Once a second it notes the end of the log, and then writes a beat. When that beat has come
 * back through the log and the relay, everything before the noted position is in the store, and the
 * position is saved. The beat also measures the lag, shows that the stream is alive, and lets a
 * slot move on while the mapped tables are quiet.
 *
 * <p>With no position to resume from, the first beat to come back proves that the stream is live.
 * Only then are the mapped caches invalidated, so that no change falls between the two.
 */
final class Term {
  /** Why a term ended, other than for the lock's connection. */
  static final class StreamFailure extends FreshetException {
    final boolean silent;

    StreamFailure(String message, @Nullable Throwable cause, boolean silent) {
      super(message, cause);
      this.silent = silent;
    }
  }

  private static final Logger logger = LoggerFactory.getLogger(Follower.class);

  private final Assignment assignment;
  private final ChangeLog log;
  private final Bookmark bookmark;
  private final Progress progress;
  private final Closing closing;

  private final Plan plan;
  private final Table bookmarks;
  private final Map<Table, Set<String>> columns;
  private final String signature;

  private boolean resumed;
  private boolean advanced;

  /**
   * @param log on the connection that holds the lock
   */
  Term(Assignment assignment, ChangeLog log, Bookmark bookmark, Progress progress, Closing closing)
      throws SQLException {
    this.assignment = assignment;
    this.log = log;
    this.bookmark = bookmark;
    this.progress = progress;
    this.closing = closing;
    this.plan = log.check(assignment.mappings());
    this.bookmarks = bookmark.open();
    this.columns = plan.columns();
    columns.put(bookmarks, Set.of(Bookmark.BEAT));
    log.subscribe(columns.keySet());
    this.signature = log.signature(columns.keySet());
  }

  boolean resumed() {
    return resumed;
  }

  /** Whether the position moved. */
  boolean advanced() {
    return advanced;
  }

  /**
   * Returns when a followed table is redefined.
   *
   * @param silence how long the stream may bring nothing while a beat is out
   */
  void serve(boolean afresh, Duration silence) throws SQLException {
    progress.starting();
    String position = startingPosition(afresh);
    // DDL since the plan was made may be too early to show in either the signature or the log.
    if (!log.check(assignment.mappings()).equals(plan)) {
      return;
    }
    try (Sql own = assignment.address().connect()) {
      var relay = new Relay(assignment.freshet(), assignment.log(own), plan, bookmarks, progress);
      var engine = new Engine(assignment.address(), log.connector(position), columns, relay);
      try {
        while (true) {
          beat(relay, engine, silence);
          watch(engine, () -> false);
        }
      } catch (Relay.Redefined e) {
        bookmark.forget();
        // The next term does this too, but only if the tables can still be followed.
        invalidateAll();
        progress.enter(Follower.State.STARTING);
      } finally {
        relay.close();
        engine.close();
      }
    }
  }

  private String startingPosition(boolean afresh) throws SQLException {
    Optional<String> saved = bookmark.position(assignment.fingerprint(signature));
    resumed = !afresh && saved.isPresent() && log.reaches(saved.get());
    if (resumed) {
      return saved.orElseThrow();
    }
    logger.info(
        "The follower has no position to resume from, and will invalidate {}.", plan.wide());
    // First, so that a crash cannot leave the old row beside a new slot.
    bookmark.forget();
    return log.startAfresh();
  }

  private void beat(Relay relay, Engine engine, Duration silence) throws SQLException {
    String position = log.end();
    long number = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    CompletableFuture<Void> returned = relay.expect(number);
    progress.beatSent();
    bookmark.beat(number);
    do {
      watch(engine, returned::isDone);
      if (!returned.isDone() && relay.idleTime().compareTo(silence) > 0) {
        throw new StreamFailure(
            "The change log has brought nothing for " + silence.toSeconds() + " s.", null, true);
      }
    } while (!returned.isDone());
    if (!resumed && !advanced) {
      invalidateAll();
    }
    bookmark.save(assignment.fingerprint(signature), position);
    advanced = true;
    progress.enter(Follower.State.FOLLOWING);
  }

  private void invalidateAll() throws SQLException {
    while (true) {
      try {
        assignment.freshet().deliver(plan.wide());
        progress.widenings.increment();
        return;
      } catch (StoreException e) {
        progress.retrying(e);
        log.end(); // Any query keeps the lock.
        closing.pause();
      }
    }
  }

  /** Waits for up to one period, and then looks for a reason to end the term. */
  private void watch(Engine engine, BooleanSupplier enough) throws SQLException {
    closing.pauseUnless(() -> engine.stopped.isDone() || enough.getAsBoolean());
    Throwable reason = engine.stopped.getNow(null);
    if (reason instanceof Relay.Redefined redefined) {
      throw redefined;
    } else if (reason instanceof SQLException lost) {
      throw lost;
    }
    // These queries also keep the lock, and fail if it is lost.
    progress.retainedBytes = log.retainedBytes();
    if (!log.signature(columns.keySet()).equals(signature)) {
      throw new Relay.Redefined();
    }
    if (reason != null) {
      throw new StreamFailure("The change log could not be read: " + rootOf(reason), reason, false);
    }
  }

  private static Throwable rootOf(Throwable failure) {
    Throwable cause = failure.getCause();
    return cause == null ? failure : rootOf(cause);
  }
}
