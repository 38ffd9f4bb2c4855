package dev.freshet.internal.transaction;

import dev.freshet.error.WriteRefusedException;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.write.Invalidator;
import dev.freshet.internal.write.Targets;
import dev.freshet.internal.write.Write;
import dev.freshet.internal.write.WriteRule;
import dev.freshet.monitor.Event;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import dev.freshet.spi.Session.Outcome;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Covers an action that commits before it knows its keys, and so cannot mark them. Marking their
 * wide tags instead would empty a cache at every write. So each commit takes along outbox rows for
 * those tags, which fall due only if the action has not invalidated its keys soon after.
 */
final class Backstop {
  private static final Duration DELAY = Duration.ofSeconds(2);

  /** The rows of further commits are left to fall due. */
  private static final int MAX_COMMITS = 1_000;

  final @Nullable Backstop outer;
  private final Node node;
  private final List<Key> wideTags;
  private final Map<Outbox, List<Outbox.Row>> rows = new HashMap<>();
  private long commits;

  /** What became of the action's writes, taken together. */
  private Outcome outcome = Outcome.ROLLED_BACK;

  Backstop(@Nullable Backstop outer, Node node, List<Key> wideTags) {
    this.outer = outer;
    this.node = node;
    this.wideTags = wideTags;
  }

  /**
   * Adds the rows of this action, and of those around it, to a commit that writes.
   *
   * @param table the outbox as it is reached later, when the connection may be gone
   * @param connection the same outbox, through the connection that commits
   * @throws WriteRefusedException if it cannot, since the failure may have doomed the transaction
   */
  void beforeCommit(@Nullable Outbox table, @Nullable Outbox connection) {
    if (outer != null) {
      outer.beforeCommit(table, connection);
    }
    commits++;
    if (table == null || connection == null) {
      return;
    }
    long batch = node.environment().token();
    try {
      connection.add(batch, wideTags, DELAY);
    } catch (SQLException | RuntimeException e) {
      throw Write.refusedWithoutRows(e);
    }
    if (commits <= MAX_COMMITS) {
      List<Outbox.Row> added = rows.computeIfAbsent(table, unused -> new ArrayList<>());
      wideTags.forEach(tag -> added.add(new Outbox.Row(batch, tag)));
    }
  }

  /** Notes that a write has committed, or may have. */
  void afterCommit(Outcome latest) {
    outcome = outcome == Outcome.UNKNOWN ? outcome : latest;
    if (outer != null) {
      outer.afterCommit(latest);
    }
  }

  /** Ends the action, which has invalidated its keys if it returned. */
  void end(Invalidator invalidator, boolean returned) {
    boolean inDoubt = outcome == Outcome.UNKNOWN;
    if (inDoubt || (outcome == Outcome.COMMITTED && !returned)) {
      invalidator.write(Targets.of(wideTags, WriteRule.STRICT)).finish(outcome);
    }
    // A commit in doubt may land after any invalidation made now, so its rows stay.
    if (!inDoubt) {
      removeRows();
    }
  }

  private void removeRows() {
    rows.forEach(
        (table, added) -> {
          try {
            table.remove(added);
          } catch (SQLException | RuntimeException e) {
            // They fall due, which costs only misses.
            node.reporter().report(new Event.BackgroundFailure("remove rows from the outbox", e));
          }
        });
  }
}
