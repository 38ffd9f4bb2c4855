package dev.freshet.soak.node;

import static java.util.Objects.requireNonNull;

import dev.freshet.Cache;
import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** One cache over rows of its own, and every way to read and write it. */
final class Operations {
  private static final int TAGS = 16;
  private static final int WATCH_READS = 100;

  /** A value made from two cached reads. */
  record Pair(Item first, Item second) {}

  private final String name;
  private final Freshet freshet;
  private final Table table;
  private final Mix mix;
  private final Rows rows;
  private final Cache<Integer, Item> items;
  private final Cache<Integer, Pair> pairs;

  /**
   * Adds the operations that suit any cache.
   *
   * @param popularity how much it is read, relative to other caches
   */
  Operations(
      String name,
      int popularity,
      Freshet freshet,
      Table table,
      Mix mix,
      UnaryOperator<CacheBuilder<Integer, Item>> options) {
    this.name = name;
    this.freshet = freshet;
    this.table = table;
    this.mix = mix;
    this.rows = mix.takeRows();
    this.items =
        options
            .apply(freshet.cache(name, Integer.class, Item.class))
            .bulkLoader(table::loadAll)
            .build(table::load);
    this.pairs =
        freshet
            .cache(name + "-pair", Integer.class, Pair.class)
            .audit(Policy.AUDITS)
            .build(this::loadPair);

    mix.fast(name + ".get", 40 * popularity, this::get);
    mix.fast(name + ".watch", 5 * popularity, this::watch);
    mix.fast(name + ".getAll", 3 * popularity, this::getAll);
    mix.fast(name + ".getAsync", popularity, this::getAsync);
    mix.fast(name + ".nested", 6 * popularity, this::getNested);
    mix.slow(name + ".write", 30, this::write);
    mix.slow(name + ".writeAll", 10, this::writeAll);
    mix.slow(name + ".invalidate", 30, this::invalidateInTransaction);
    mix.slow(name + ".invalidateAll", 1, this::invalidateEverything);
    mix.slow(name + ".rollback", 10, this::rollBack);
    mix.slow(name + ".snapshot", 10, this::readInSnapshot);
  }

  /** The tag that a cache must give a row's value for {@link #addWritesByTag}. */
  static String tagOf(int row) {
    return "group:" + row / Rows.COUNT + ":" + row % TAGS;
  }

  void addWritesByTag() {
    mix.slow(name + ".writeTags", 20, this::writeTag);
    mix.slow(name + ".invalidateTags", 20, this::invalidateTagsInTransaction);
  }

  private void get(Worker worker) {
    int row = rows.pick(worker.random);
    worker.saw(row, items.get(row));
  }

  /** Random reads seldom fall in the instant after a write returns. A run on one row may. */
  private void watch(Worker worker) {
    int row = rows.pick(worker.random);
    for (int i = 0; i < WATCH_READS; i++) {
      worker.startAgain();
      worker.saw(row, items.get(row));
    }
  }

  private void getAll(Worker worker) {
    List<Integer> some = rows.pickUpTo(6, worker.random);
    Map<Integer, Item> found = items.getAll(some);
    some.forEach(row -> worker.saw(row, found.get(row)));
  }

  private void getAsync(Worker worker) {
    int row = rows.pick(worker.random);
    worker.saw(row, items.getAsync(row).join());
  }

  private void getNested(Worker worker) {
    int row = rows.pick(worker.random);
    Pair pair = requireNonNull(pairs.get(row));
    worker.saw(row, pair.first());
    worker.saw(rows.after(row), pair.second());
  }

  private Pair loadPair(int row) {
    return new Pair(requireNonNull(items.get(row)), requireNonNull(items.get(rows.after(row))));
  }

  private void write(Worker worker) throws SQLException {
    int row = rows.pick(worker.random);
    items.write(row, () -> table.update(worker, row));
  }

  private void writeAll(Worker worker) throws SQLException {
    List<Integer> some = rows.pickUpTo(3, worker.random);
    items.writeAll(some, () -> table.updateAll(worker, some));
  }

  private void writeTag(Worker worker) throws SQLException {
    int row = rows.pick(worker.random);
    freshet.writeTags(List.of(tagOf(row)), () -> table.update(worker, row));
  }

  private void invalidateInTransaction(Worker worker) throws SQLException {
    List<Integer> some = rows.pickUpTo(2, worker.random);
    table.updateAll(worker, some, () -> some.forEach(items::invalidate));
  }

  private void invalidateTagsInTransaction(Worker worker) throws SQLException {
    List<Integer> some = rows.pickUpTo(2, worker.random);
    table.updateAll(worker, some, () -> some.forEach(row -> freshet.invalidateTag(tagOf(row))));
  }

  private void invalidateEverything(Worker worker) throws SQLException {
    table.updateAll(worker, rows.pickUpTo(8, worker.random), items::invalidateAll);
  }

  /** The transaction must see its change. If anyone else does, the checker finds it. */
  private void rollBack(Worker worker) throws SQLException {
    int row = rows.pick(worker.random);
    try (Connection connection = table.begin()) {
      Table.spoil(connection, row);
      if (worker.random.nextBoolean()) {
        items.invalidate(row);
      }
      Item own = items.get(row, id -> Table.select(connection, id));
      Table.sometimesStall();
      connection.rollback();
      if (own == null || own.version() != Table.UNCOMMITTED) {
        throw new IllegalStateException("A transaction did not see its own write, but " + own);
      }
    }
  }

  /** Offers the cache a row from a snapshot that writers have had time to leave behind. */
  private void readInSnapshot(Worker worker) throws SQLException, InterruptedException {
    int row = rows.pick(worker.random);
    try (Connection connection = table.begin()) {
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      Table.select(connection, rows.after(row));
      Thread.sleep(worker.random.nextInt(60));
      List<Integer> some = rows.pickUpTo(8, worker.random);
      for (int each : some) {
        worker.saw(each, items.get(each, id -> Table.select(connection, id)));
      }
      connection.rollback();
    }
  }
}
