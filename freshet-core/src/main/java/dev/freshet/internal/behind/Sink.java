package dev.freshet.internal.behind;

import dev.freshet.internal.write.WriteRule;
import dev.freshet.spi.WriteQueue.Batch;
import dev.freshet.spi.WriteQueue.Verdict;
import java.time.Duration;
import java.util.List;

/** The database's end of a queue. */
interface Sink {
  /**
   * How its batches have to be handled.
   *
   * @param format of the values that this node reads without loss
   * @param exactlyOnce whether items are deltas, which entries leave out until they are written
   * @param hold how long a lost flusher may still write, or zero if the database fences it
   * @param rule for invalidating what was written
   */
  record Terms(long format, boolean exactlyOnce, Duration hold, WriteRule rule) {}

  Terms terms();

  /** The database's last batch, or 0 if it keeps no record. */
  long lastBatch() throws Exception;

  /**
   * Writes a batch, and returns a verdict for each item.
   *
   * @param previous the {@link #lastBatch} from before the batch was taken
   * @throws Exception if the batch may yet land, or may have
   */
  List<Verdict> deliver(Batch batch, long previous, Attendance attendance, Judge judge)
      throws Exception;
}
