package dev.freshet.testkit.simulator;

import dev.freshet.Action;
import dev.freshet.Integration;
import dev.freshet.error.WriteRefusedException;
import dev.freshet.internal.node.Keys;
import dev.freshet.internal.read.Failures;
import dev.freshet.internal.transaction.Witness;
import dev.freshet.spi.Key;
import dev.freshet.testkit.simulator.History.Fact;
import dev.freshet.testkit.simulator.History.Version;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Changes or deletes rows, and tells the cache in one of the ways that an application can. */
record Update(List<Integer> rows, boolean deletes, Style style, Reach reach) implements Operation {
  enum Style {
    /** {@code write}, around a commit that Freshet cannot see. */
    AROUND,
    AROUND_TRANSACTION,
    AROUND_AUTOCOMMIT,
    /** {@code invalidate}, after a commit that Freshet did not see. */
    AFTER_COMMIT,
    /** Updates, invalidates and reads its own write, inside a transaction. */
    TRANSACTION,
    /** {@code write} inside a transaction. */
    WRITE_IN_TRANSACTION,
    /** Invalidates first, as with an ORM that sends its updates at the commit. */
    FLUSH_AT_COMMIT,
    /** Invalidates, then rolls a later update back to a savepoint. */
    SAVEPOINT,
    ROLLBACK,
    /** {@code write}, and then offers what it wrote, as {@code @CachePut} does. */
    WRITE_AND_OFFER,
    /** Commits with no keys, and invalidates inside a later transaction that is rolled back. */
    IN_A_LATER_ROLLBACK,
    /** Learns its keys only after its commit, as a key that needs {@code #result} does. */
    LATE_KEYS
  }

  /** What is invalidated. A reach that the scenario or the style lacks stands for the keys. */
  enum Reach {
    KEYS,
    TAG,
    WHOLE_CACHE
  }

  @Override
  public void run(Member node) throws SQLException {
    Scenario scenario = node.world.scenario;
    Style way = styleIn(scenario);
    Reach target = canReach(scenario, way) ? reach : Reach.KEYS;
    // Tags from a value do not cover an absent row, and a null does not say where it was read.
    boolean absent = deletes && !scenario.has(Feature.VALUE_TAGS) && !scenario.sourceLags();
    List<Key> keys = new ArrayList<>(keys(rows, target));
    if (way == Style.LATE_KEYS) {
      keys.addAll(keys(rows, Reach.WHOLE_CACHE));
    }
    var change = node.world.history.beginChange(node, rows, absent, keys);
    change.lateKeys = way == Style.LATE_KEYS;
    try {
      new Call(node, change, rows, target).run(way);
      change.returned = true;
    } catch (SQLException | WriteRefusedException e) {
      node.world.history.endChange(change);
      throw e;
    }
    node.world.history.endChange(change);
  }

  private Style styleIn(Scenario scenario) {
    if (scenario.has(Feature.VERSIONS)) {
      return Style.AFTER_COMMIT; // The row's new version is known only after the commit.
    }
    // The guards against lag are kept for each key, so the whole cache cannot stand in.
    return style == Style.LATE_KEYS && scenario.sourceLags() ? Style.AROUND_TRANSACTION : style;
  }

  private boolean canReach(Scenario scenario, Style way) {
    boolean byInvalidate =
        way == Style.AFTER_COMMIT || way == Style.TRANSACTION || way == Style.FLUSH_AT_COMMIT;
    return !scenario.sourceLags() && (reach == Reach.TAG ? scenario.hasTags() : byInvalidate);
  }

  static List<Key> keys(List<Integer> rows, Reach target) {
    return switch (target) {
      case KEYS -> rows.stream().map(Member::keyOf).toList();
      case TAG -> List.of(Keys.tag(Member.TAG));
      case WHOLE_CACHE -> List.of(Keys.wholeCache(Member.ROW_CACHE));
    };
  }

  private record Call(Member node, Change change, List<Integer> rows, Reach reach) {
    void run(Style style) throws SQLException {
      switch (style) {
        case AROUND -> write(() -> commitOn(Connection.unwatched(node)));
        case AROUND_TRANSACTION -> write(() -> commitOn(Connection.inTransaction(node)));
        case AROUND_AUTOCOMMIT -> write(() -> commitOn(Connection.autocommit(node)));
        case WRITE_AND_OFFER -> writeAndOffer();
        case LATE_KEYS -> commitThenLearnKeys();
        case IN_A_LATER_ROLLBACK -> {
          Connection.commitWithoutKeys(node, change);
          try (var later = Connection.inTransaction(node)) {
            later.updateAfter(this::invalidate);
            later.rollBack();
          }
        }
        case AFTER_COMMIT -> {
          node.world.database.commit(change);
          node.world.hazards.point();
          invalidate();
        }
        default -> {
          try (var connection = Connection.inTransaction(node)) {
            transact(connection, style);
          }
        }
      }
    }

    private void writeAndOffer() {
      Witness witness = new Integration(node.freshet).witness();
      witness.watch(unchecked(() -> write(() -> commitOn(Connection.inTransaction(node)))));
      // An offered value has none of the tags that a loader would give it.
      if (!node.world.scenario.has(Feature.LOADER_TAGS)) {
        for (Version version : change.versions) {
          List<Fact> written = List.of(new Fact(version, change.committed, false));
          Integer value = version.absent ? null : node.world.history.valueOf(written);
          Integration.reader(node.rows).byHand().offer(version.row, value, witness);
        }
      }
    }

    private void commitThenLearnKeys() {
      Action<SQLException> method =
          () -> {
            commitOn(Connection.inTransaction(node));
            node.world.hazards.point();
            invalidate();
          };
      new Integration(node.freshet).writeUnknown(keys(rows, Reach.WHOLE_CACHE), unchecked(method));
    }

    private static Supplier<Boolean> unchecked(Action<SQLException> action) {
      return () -> {
        try {
          action.run();
          return true;
        } catch (SQLException e) {
          throw Failures.rethrow(e);
        }
      };
    }

    private void transact(Connection connection, Style style) throws SQLException {
      switch (style) {
        case WRITE_IN_TRANSACTION -> write(() -> connection.update(change));
        case FLUSH_AT_COMMIT -> {
          invalidate();
          connection.update(change);
        }
        case SAVEPOINT -> {
          connection.update(change);
          invalidate();
          connection.updateAndUndo(node.rows::invalidateAll);
        }
        default -> {
          connection.update(change);
          new Get(rows.get(0)).run(node);
          invalidate();
        }
      }
      if (style == Style.ROLLBACK) {
        connection.rollBack();
      } else {
        connection.commit();
      }
    }

    private void commitOn(Connection connection) throws SQLException {
      try (connection) {
        connection.update(change);
        connection.commit();
      }
    }

    private void write(Action<SQLException> action) throws SQLException {
      if (reach == Reach.TAG) {
        node.freshet.writeTags(List.of(Member.TAG), action);
      } else {
        node.rows.writeAll(rows, action);
      }
    }

    private void invalidate() {
      if (node.world.scenario.has(Feature.VERSIONS)) {
        change.versions.forEach(version -> node.rows.invalidate(version.row, version.number));
      } else if (reach == Reach.TAG) {
        node.freshet.invalidateTag(Member.TAG);
      } else if (reach == Reach.WHOLE_CACHE) {
        node.rows.invalidateAll();
      } else {
        node.rows.invalidateAll(rows);
      }
    }
  }
}
