package dev.freshet.cdc;

import dev.freshet.error.FreshetException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A follower's thread: stands by until it gets the lock, serves a term, and starts over. */
final class Candidate implements Runnable {
  private static final Logger logger = LoggerFactory.getLogger(Follower.class);

  /** A position counts as lost after this many terms in a row could not read on from it. */
  private static final int MAX_FAILURES = 3;

  private static final Duration SHORTEST_SILENCE = Duration.ofMinutes(1);
  private static final Duration LONGEST_SILENCE = Duration.ofHours(1);

  private final Assignment assignment;
  private final Progress progress;
  private final Closing closing = new Closing();

  private volatile @Nullable Sql current;
  private int failures;

  /** Grows, since a server that decodes a huge transaction on other tables is silent too. */
  private Duration silence = SHORTEST_SILENCE;

  Candidate(Assignment assignment, Progress progress) {
    this.assignment = assignment;
    this.progress = progress;
  }

  void stop() {
    closing.request();
  }

  /** For a thread that has not stopped because it is waiting for the database. */
  void abort() {
    Sql sql = current;
    if (sql != null) {
      sql.abort();
    }
  }

  @Override
  public void run() {
    try {
      while (!closing.isRequested()) {
        if (!attempt()) {
          closing.pause();
        }
      }
    } catch (CancellationException e) {
      logger.debug("The follower has stopped.");
    }
  }

  /** Returns whether the next attempt can follow at once. */
  private boolean attempt() {
    try (Sql sql = assignment.address().connect()) {
      current = sql;
      ChangeLog log = assignment.log(sql);
      var bookmark = new Bookmark(sql, log, assignment.name());
      // Before standing by, so that a follower that could never take over says so now.
      log.check(assignment.mappings());
      awaitLock(log, bookmark);
      serve(new Term(assignment, log, bookmark, progress, closing));
      return true;
    } catch (SQLException e) {
      report(assignment.address().failure(e));
    } catch (RuntimeException e) {
      report(e);
    } catch (Error e) {
      // Such as running out of memory. A thread that died would leave the state at FOLLOWING.
      report(new FreshetException("The follower failed: " + e, e));
    }
    return false;
  }

  private void awaitLock(ChangeLog log, Bookmark bookmark) throws SQLException {
    boolean warned = false;
    while (!log.tryLock()) {
      progress.enter(Follower.State.STANDING_BY);
      progress.started.complete(null);
      if (!warned && assignment.differsFrom(bookmark.fingerprint())) {
        warned = true;
        logger.warn(
            "The active follower named '{}' has other mappings or another namespace, and this one's"
                + " are not followed while it stands by. Unless a deployment is under way, give"
                + " the two different names.",
            assignment.name());
      }
      progress.retainedBytes = log.retainedBytes();
      closing.pause();
    }
  }

  private void serve(Term term) throws SQLException {
    try {
      term.serve(failures >= MAX_FAILURES, silence);
    } catch (Term.StreamFailure e) {
      if (e.silent) {
        silence = Collections.min(List.of(silence.multipliedBy(2), LONGEST_SILENCE));
      } else {
        failures++;
      }
      if (!term.resumed()) {
        throw e;
      }
      progress.retrying(e); // Not a reason to refuse to start, while starting afresh may help.
      closing.pause();
    } finally {
      if (term.advanced()) {
        failures = 0;
        silence = SHORTEST_SILENCE;
      }
    }
  }

  private void report(RuntimeException failure) {
    if (closing.isRequested()) {
      throw new CancellationException();
    }
    if (!progress.started.completeExceptionally(failure)) {
      logger.debug("The follower was held up.", failure);
      progress.retrying(failure);
    }
  }
}
