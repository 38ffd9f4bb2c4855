package dev.freshet.jdbc.internal.replica;

import dev.freshet.jdbc.internal.watch.Watcher;
import dev.freshet.spi.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the replicas in turn, looking for one that has caught up with the primary. */
public final class Router {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");

  private final PrimaryPosition primary;
  private final Watcher watcher;
  private final List<Replica> replicas = new ArrayList<>();
  private final long maxWait;
  private final AtomicInteger turn = new AtomicInteger();
  private final AtomicBoolean positionFailing = new AtomicBoolean();

  /** {@code primary} is the pool itself, and {@code watcher} is the one that wraps it. */
  public Router(DataSource primary, Watcher watcher, List<DataSource> pools, Duration maxWait) {
    this.primary = new PrimaryPosition(() -> Position.read(primary));
    this.watcher = watcher;
    this.maxWait = maxWait.toNanos();
    for (DataSource pool : pools) {
      String name = "replica " + (replicas.size() + 1);
      replicas.add(new Replica(name, pool, this.primary, watcher.forReplica()));
    }
  }

  /** Returns a connection that sees every commit made before this call, or null if none can. */
  public @Nullable Connection connectToReplica() throws SQLException {
    List<Replica> up = replicas.stream().filter(Replica::isUp).toList();
    if (up.isEmpty()) {
      return null;
    }
    // Before the position, so that the view is never taken for newer than it is.
    Session view = watcher.openFixedView();
    boolean handedOver = false;
    try {
      Position position = position();
      int first = turn.getAndIncrement() & Integer.MAX_VALUE;
      long deadline = System.nanoTime() + maxWait;
      for (int i = 0; position != null && i < up.size(); i++) {
        Replica replica = up.get((first % up.size() + i) % up.size());
        Connection connection = replica.connect(position, deadline - System.nanoTime());
        if (connection != null) {
          handedOver = true;
          return replica.watch(connection, view);
        }
      }
      return null;
    } finally {
      if (!handedOver) {
        view.close();
      }
    }
  }

  /** How many times the primary has been asked for its position. */
  public long positionQueries() {
    return primary.queries();
  }

  private @Nullable Position position() {
    try {
      Position position = primary.read();
      positionFailing.set(false);
      return position;
    } catch (SQLException e) {
      if (!positionFailing.getAndSet(true)) {
        logger.warn(
            "Not using replicas while the primary's position is unknown: {}", e.getMessage());
      }
      return null;
    }
  }
}
