package dev.freshet.jdbc;

import static java.util.Objects.requireNonNull;

import dev.freshet.jdbc.internal.replica.Router;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import javax.sql.DataSource;

/**
 * A data source for loaders that reads from replicas without reading the past. Each connection sees
 * everything that had committed on the primary before {@link #getConnection()} was called: it leads
 * to a replica that has replayed that far, or else to the primary.
 *
 * <p>A thread that is inside a transaction on the primary gets that transaction's connection, and
 * so sees its own writes. Closing, committing or rolling back the connection it was given then does
 * nothing. Use this data source for reads only. Thread-safe.
 */
public final class ReplicaDataSource extends ForwardingDataSource {
  private static final Duration DEFAULT_MAX_WAIT = Duration.ofMillis(20);
  private static final Duration LONGEST_MAX_WAIT = Duration.ofSeconds(10);

  /**
   * Counts since the data source was made.
   *
   * @param replicaLoads connections that led to a replica
   * @param primaryLoads connections that led to the primary, those of callers' transactions
   *     included
   * @param positionQueries times that the primary was asked for its position
   */
  public record Stats(long replicaLoads, long primaryLoads, long positionQueries) {}

  private final FreshetDataSource primary;
  private final Router router;
  private final LongAdder replicaLoads = new LongAdder();
  private final LongAdder primaryLoads = new LongAdder();

  private ReplicaDataSource(FreshetDataSource primary, List<DataSource> pools, Duration maxWait) {
    super(primary);
    this.primary = primary;
    this.router = new Router(primary.target, primary.watcher, pools, maxWait);
  }

  /** Reads from the replicas' pools, waiting up to 20 ms for one to catch up. */
  public static ReplicaDataSource of(FreshetDataSource primary, DataSource... replicas) {
    return of(primary, List.of(replicas), DEFAULT_MAX_WAIT);
  }

  /** Reads from the replicas' pools, waiting up to {@code maxWait} for one to catch up. */
  public static ReplicaDataSource of(
      FreshetDataSource primary, List<? extends DataSource> replicas, Duration maxWait) {
    requireNonNull(primary, "primary");
    if (maxWait.isNegative() || maxWait.compareTo(LONGEST_MAX_WAIT) > 0) {
      throw new IllegalArgumentException("maxWait must be from 0 to 10 s, not " + maxWait);
    }
    if (replicas.stream().anyMatch(ForwardingDataSource.class::isInstance)) {
      throw new IllegalArgumentException(
          "Give each replica's own pool. Only the primary is wrapped in a FreshetDataSource.");
    }
    return new ReplicaDataSource(primary, List.copyOf(replicas), maxWait);
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection connection = primary.watcher.shareTransaction();
    if (connection == null) {
      Connection replica = router.connectToReplica();
      if (replica != null) {
        replicaLoads.increment();
        return replica;
      }
      connection = primary.getConnection();
    }
    primaryLoads.increment();
    return connection;
  }

  /** Not supported: each pool has its own credentials. */
  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    throw new SQLFeatureNotSupportedException(
        "Set the credentials on each pool, and call getConnection() without any.");
  }

  /** Returns where the loads have gone. */
  public Stats stats() {
    return new Stats(replicaLoads.sum(), primaryLoads.sum(), router.positionQueries());
  }
}
