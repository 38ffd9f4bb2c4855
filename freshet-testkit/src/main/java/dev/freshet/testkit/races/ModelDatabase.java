package dev.freshet.testkit.races;

import static dev.freshet.testkit.races.Step.Target.DATABASE;

import dev.freshet.testkit.schedule.Host;
import dev.freshet.testkit.schedule.Scheduler;
import dev.freshet.testkit.schedule.Task;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A database of one {@link Row}, with a row lock, snapshots and a replica. Each call is a step. */
public final class ModelDatabase {
  static final Row FIRST_ROW = new Row(10, 1);

  private record Commit(Row row, long replicatedAt) {}

  /** The transaction that holds the row's lock. */
  private record Transaction(Task owner, Row row, List<Runnable> effects) {}

  private final Stage stage;
  private final Scheduler scheduler;
  private final List<Commit> commits = new ArrayList<>(List.of(new Commit(FIRST_ROW, 0)));
  private final Map<Task, Row> snapshots = new HashMap<>();

  private @Nullable Transaction open;

  ModelDatabase(Stage stage) {
    this.stage = stage;
    this.scheduler = stage.scheduler;
  }

  /** Selects the row as a loader would: in the caller's transaction, or else from the replica. */
  public Row read() {
    return select(stage.hazard == Hazard.LAGGING_REPLICA);
  }

  /** Like {@link #read}, but never from the replica. */
  public Row readPrimary() {
    return select(false);
  }

  /** Whether the replica has replayed every commit so far. It lags under one hazard only. */
  public boolean isReplicaCurrent() {
    stage.beforeStep();
    boolean current = replicated().equals(committed());
    stage.record(DATABASE, "replica current? " + (current ? "yes" : "no"));
    return current;
  }

  /** Updates the row in the caller's transaction, waiting for its lock, and returns the new row. */
  public Row update(int value) {
    stage.beforeStep();
    scheduler.await(() -> open == null || mine() != null, Scheduler.FOREVER);
    Transaction earlier = mine();
    var row = new Row(value, (earlier == null ? committed() : earlier.row()).version() + 1);
    open =
        new Transaction(
            scheduler.current(), row, earlier == null ? new ArrayList<>() : earlier.effects());
    stage.record(DATABASE, "update to " + row);
    return row;
  }

  /**
   * Commits the caller's update, if it made one.
   *
   * @throws FaultException if the database rolls it back instead
   */
  public void commit() {
    stage.beforeStep();
    Transaction transaction = mine();
    if (transaction == null) {
      return;
    }
    open = null;
    if (stage.hazard == Hazard.ROLLBACK) {
      stage.record(DATABASE, "commit: rolled back");
      throw new FaultException("The commit was refused.");
    }
    long lag = stage.hazard == Hazard.LAGGING_REPLICA ? stage.stall : 0;
    commits.add(new Commit(transaction.row(), scheduler.now() + lag));
    transaction.effects().forEach(Runnable::run);
    stage.record(DATABASE, "commit");
  }

  /** Undoes the caller's update, if it has one that is not committed. */
  public void rollback() {
    if (mine() != null) {
      open = null;
      stage.record(DATABASE, "roll back");
    }
  }

  /** Fixes what the calling task sees from now on. */
  void takeSnapshot() {
    snapshots.put(scheduler.current(), committed());
    stage.record(DATABASE, "begin a snapshot");
  }

  /** Changes another table: with the caller's transaction, or at once if it has none. */
  void onCommit(Runnable effect) {
    Transaction transaction = mine();
    if (transaction == null) {
      effect.run();
    } else {
      transaction.effects().add(effect);
    }
  }

  void disconnect(Host host) {
    if (open != null && open.owner().host() == host) {
      open = null;
    }
  }

  /** Every value that the row has had, in order. */
  List<Integer> values() {
    return commits.stream().map(commit -> commit.row().value()).toList();
  }

  String describe() {
    return committed()
        + (open == null ? "" : ", " + open.row() + " pending")
        + (replicated().equals(committed()) ? "" : ", replica " + replicated());
  }

  private Row select(boolean replica) {
    stage.beforeStep();
    Transaction transaction = mine();
    Row own = transaction != null ? transaction.row() : snapshots.get(scheduler.current());
    boolean fromReplica = replica && own == null;
    Row row = own != null ? own : fromReplica ? replicated() : committed();
    stage.record(DATABASE, (fromReplica ? "select on replica: " : "select: ") + row);
    return row;
  }

  private @Nullable Transaction mine() {
    return open != null && open.owner() == scheduler.current() ? open : null;
  }

  private Row committed() {
    return commits.get(commits.size() - 1).row();
  }

  private Row replicated() {
    int last = commits.size() - 1;
    while (commits.get(last).replicatedAt() > scheduler.now()) {
      last--;
    }
    return commits.get(last).row();
  }
}
