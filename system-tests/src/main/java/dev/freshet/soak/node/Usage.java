package dev.freshet.soak.node;

import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * Whether the cache is doing its job, measured without its own statistics. It counts moments and
 * not reads, since one good second of near hits outnumbers minutes of going to the database.
 */
final class Usage {
  static final long MOMENT_MILLIS = 250;

  final LongAdder reads = new LongAdder();
  final LongAdder loadedRows = new LongAdder();

  volatile LongSupplier auditsSoFar = () -> 0;

  private long auditsTaken;
  private long moments;
  private long cachedMoments;

  /** Ends a moment, which was a cached one if most of its reads needed no load. */
  synchronized void tick() {
    moments++;
    if (2 * loadedRows.sumThenReset() < reads.sumThenReset()) {
      cachedMoments++;
    }
  }

  /** The numbers of cached moments, all moments and audits since the last call. */
  synchronized String take() {
    long audits = auditsSoFar.getAsLong();
    String counts = cachedMoments + " " + moments + " " + (audits - auditsTaken);
    auditsTaken = audits;
    cachedMoments = 0;
    moments = 0;
    return counts;
  }
}
