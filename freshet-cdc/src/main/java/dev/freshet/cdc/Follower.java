package dev.freshet.cdc;

import static java.util.Objects.requireNonNull;

import dev.freshet.error.FreshetException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows a database's change log and invalidates what its changes make stale, so that writes that
 * bypass Freshet reach the caches too. Thread-safe. Close it before its node.
 *
 * <pre>{@code
 * Follower follower =
 *     Follower.of("jdbc:postgresql://localhost/shop?user=freshet")
 *         .map(Mapping.from("product", "id").toKey("product"))
 *         .start(freshet);
 * }</pre>
 *
 * <p>Start one in every instance: a lock in the database keeps one active, and the rest stand by.
 */
public final class Follower implements AutoCloseable {
  /** What a follower is doing. */
  public enum State {
    /** It is connecting, or catching up with what was written while no follower was active. */
    STARTING,
    /** Another follower with its name is active. */
    STANDING_BY,
    /** It is active, and has caught up. */
    FOLLOWING,
    /** The database or the store is holding it up. Nothing is lost meanwhile. */
    RETRYING,
    /** It has been closed. */
    CLOSED
  }

  private static final Logger logger = LoggerFactory.getLogger(Follower.class);
  private static final Duration GRACE = Duration.ofSeconds(2);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Progress progress;
  private final Candidate candidate;
  private final Thread thread;

  private Follower(Assignment assignment, Consumer<FollowerStats> listener) {
    this.progress = new Progress(listener);
    this.candidate = new Candidate(assignment, progress);
    this.thread = new Thread(candidate, "freshet-follower");
    thread.setDaemon(true);
  }

  /**
   * Configures a follower of a PostgreSQL, MariaDB or MySQL database.
   *
   * @param jdbcUrl the primary's, such as {@code jdbc:postgresql://localhost/shop?user=freshet}
   */
  public static FollowerBuilder of(String jdbcUrl) {
    return new FollowerBuilder(jdbcUrl);
  }

  static Follower start(Assignment assignment, Consumer<FollowerStats> listener) {
    var follower = new Follower(assignment, listener);
    follower.thread.start();
    try {
      follower.progress.started.get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      logger.warn("The follower is still starting. A new slot waits for open transactions to end.");
    } catch (ExecutionException e) {
      follower.close();
      throw (RuntimeException) requireNonNull(e.getCause());
    } catch (InterruptedException e) {
      follower.close();
      Thread.currentThread().interrupt();
      throw new FreshetException("Interrupted while starting the follower.", e);
    }
    follower.progress.started.complete(null);
    return follower;
  }

  /** Waits until this follower is {@link State#FOLLOWING}, and returns whether it is. */
  public boolean awaitFollowing(Duration timeout) throws InterruptedException {
    return progress.awaitFollowing(timeout);
  }

  /** Its state, its lag and what it has done so far. */
  public FollowerStats stats() {
    return progress.stats();
  }

  /** Stops, and lets another follower take over. The position, and any slot, stay. */
  @Override
  public void close() {
    candidate.stop();
    try {
      thread.join(GRACE.toMillis());
      candidate.abort();
      thread.join(PATIENCE.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    progress.enter(State.CLOSED);
  }
}
