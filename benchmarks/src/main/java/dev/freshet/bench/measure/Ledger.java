package dev.freshet.bench.measure;

import dev.freshet.bench.contender.Node;
import dev.freshet.bench.data.Row;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Judges reads. A read is stale if it returns a version lower than one whose write had returned
 * before the read began. A read that overlaps a write may return either version.
 */
final class Ledger {
  private final AtomicLongArray returnedVersions;

  Ledger(int keys) {
    returnedVersions = new AtomicLongArray(keys);
  }

  void write(Node node, Long id) {
    returnedVersions.accumulateAndGet(id.intValue(), node.write(id), Math::max);
  }

  boolean readIsStale(Node node, Long id) {
    // Noted before the read begins, so that a fresh read is never counted as stale.
    long required = returnedVersions.get(id.intValue());
    Row row = node.read(id);
    if (row.id() != id) {
      throw new IllegalStateException("Asked for row " + id + " and got " + row);
    }
    return row.version() < required;
  }
}
