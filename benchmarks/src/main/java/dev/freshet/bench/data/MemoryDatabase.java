package dev.freshet.bench.data;

import java.util.Collection;
import java.util.concurrent.atomic.AtomicLongArray;

/** Rows that cost nothing to load, for scenarios that time the cache alone. */
public final class MemoryDatabase extends Database {
  private final AtomicLongArray versions;

  public MemoryDatabase(int rows) {
    this(rows, Row.USUAL_BYTES);
  }

  public MemoryDatabase(int rows, int rowBytes) {
    super(rowBytes);
    versions = new AtomicLongArray(rows);
  }

  @Override
  public long update(long id) {
    return versions.incrementAndGet((int) id);
  }

  @Override
  void replace(Collection<Row> rows) {
    rows.forEach(row -> versions.set((int) row.id(), row.version()));
  }

  @Override
  Row select(long id) {
    return Row.of(id, versions.get((int) id), description);
  }
}
