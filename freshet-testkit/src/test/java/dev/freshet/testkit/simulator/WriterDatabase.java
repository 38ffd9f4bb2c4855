package dev.freshet.testkit.simulator;

import dev.freshet.Writer;
import dev.freshet.behind.CounterTable;
import dev.freshet.behind.Fence;
import dev.freshet.behind.FencedWriter;
import dev.freshet.testkit.schedule.Choices;
import dev.freshet.testkit.schedule.Scheduler;
import dev.freshet.testkit.schedule.Task;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** A table with snapshots and a fence, whose commits may fail, lose their answers, or land late. */
final class WriterDatabase implements CounterTable<Integer> {
  private record State(Map<Integer, Long> rows, long lastBatch) {}

  double faultOdds;
  int shutFences;

  private final Scheduler scheduler;
  private final WriterServers servers;
  private final WriterHistory history;
  private final Map<Task, State> snapshots = new HashMap<>();
  private State state = new State(Map.of(), 0);

  WriterDatabase(Scheduler scheduler, WriterServers servers, WriterHistory history) {
    this.scheduler = scheduler;
    this.servers = servers;
    this.history = history;
  }

  void beginSnapshot() {
    snapshots.put(scheduler.current(), state);
  }

  void endSnapshot() {
    snapshots.remove(scheduler.current());
  }

  @Override
  public Total read(String queue, Integer key) {
    scheduler.point();
    State seen = snapshots.getOrDefault(scheduler.current(), state);
    scheduler.point();
    return new Total(seen.rows().getOrDefault(key, 0L), seen.lastBatch());
  }

  int load(int key) {
    return Math.toIntExact(read("", key).count());
  }

  @Override
  public long lastBatch(String queue) {
    return read(queue, 0).lastBatch();
  }

  @Override
  public boolean add(Fence fence, Map<Integer, Long> deltas) throws SQLException {
    return commit(
        () -> {
          Map<Integer, Long> rows = new HashMap<>(state.rows());
          deltas.forEach((key, delta) -> rows.merge(key, delta, Long::sum));
          return pass(fence, rows);
        });
  }

  private boolean pass(Fence fence, Map<Integer, Long> rows) {
    boolean open = state.lastBatch() == fence.previous();
    state = open ? new State(rows, fence.batch()) : state;
    shutFences += open ? 0 : 1;
    return open;
  }

  private Map<Integer, Long> with(Map<Integer, Integer> puts) {
    Map<Integer, Long> rows = new HashMap<>(state.rows());
    puts.forEach((key, value) -> rows.put(key, (long) value));
    return rows;
  }

  @SuppressWarnings("ReturnValueIgnored") // Nobody hears the answer of a commit that timed out.
  private boolean commit(BooleanSupplier change) throws SQLException {
    scheduler.point();
    Choices choices = scheduler.choices();
    if (faultOdds > 0 && choices.deviates(Choices.Deviation.FAULT, faultOdds)) {
      Runnable unheard = change::getAsBoolean;
      switch (choices.pick(5)) {
        case 0 -> throw new SQLException("Rejected.", "23000");
        case 1 -> unheard.run();
        case 2 -> servers.network.startAfter(servers.millis(1, 300, 3_000), "late commit", unheard);
        case 3 -> {
          // Long enough for another flusher to take over.
          scheduler.current().host().pause(servers.millis(3_000));
          return change.getAsBoolean();
        }
        default -> {}
      }
      throw new SQLException("No answer.", "08006");
    }
    boolean passed = change.getAsBoolean();
    scheduler.point();
    return passed;
  }

  class Plain implements Writer<Integer, Integer> {
    @Override
    public void put(Integer key, Integer value) throws SQLException {
      commit(
          () -> {
            state = new State(with(Map.of(key, value)), 0);
            return true;
          });
    }

    @Override
    public void remove(Integer key) {
      throw new UnsupportedOperationException("To the queue, a remove is one more value");
    }
  }

  final class Guarded extends Plain implements FencedWriter<Integer, Integer> {
    @Override
    public long lastBatch(String queue) {
      return WriterDatabase.this.lastBatch(queue);
    }

    @Override
    public boolean write(Fence fence, Map<Integer, Integer> puts, Set<Integer> removes)
        throws SQLException {
      return commit(
          () -> {
            Map<Integer, Long> before = state.rows();
            boolean passed = pass(fence, with(puts));
            before.forEach(
                (key, old) ->
                    history.checkOrder(key, old.intValue(), state.rows().get(key).intValue()));
            return passed;
          });
    }
  }
}
