package dev.freshet.bench.data;

import java.util.Collection;
import java.util.concurrent.atomic.LongAdder;

/** The source of truth behind a cache, with ids from 0. Thread-safe. */
public abstract class Database implements AutoCloseable {
  private final LongAdder loads = new LongAdder();
  private final LongAdder rowsPut = new LongAdder();
  final String description;
  private volatile boolean unwritten;

  Database(int rowBytes) {
    description = Row.description(rowBytes);
  }

  public final Row load(long id) {
    loads.increment();
    return unwritten ? Row.of(id, 0, description) : select(id);
  }

  /** Runs a fill that comes before any write, and so needs no query to know what a row holds. */
  public final void withoutQueries(Runnable fill) {
    unwritten = true;
    try {
      fill.run();
    } finally {
      unwritten = false;
    }
  }

  /** Returns the number of calls to {@link #load} so far. */
  public final long loads() {
    return loads.sum();
  }

  /** Changes a row, commits, and returns its new version. */
  public abstract long update(long id);

  /** Replaces rows, in one transaction. */
  public final void putAll(Collection<Row> rows) {
    replace(rows);
    rowsPut.add(rows.size());
  }

  /** Returns the number of rows given to {@link #putAll} so far. */
  public final long rowsPut() {
    return rowsPut.sum();
  }

  abstract void replace(Collection<Row> rows);

  abstract Row select(long id);

  @Override
  public void close() {}
}
