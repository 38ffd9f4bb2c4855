package dev.freshet.bench.measure;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.freshet.bench.data.Row;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * The traffic that a scenario sends. Any component can be changed with {@code --set}.
 *
 * @param keys rows in the database
 * @param nearSize entries that each node may keep in process memory
 * @param zipf the skew of reads and writes over the keys; 0 is uniform
 * @param threads calling threads, dealt out over the nodes
 * @param writeShare the share of operations that are writes, from 0 to 1
 * @param postgres whether the rows are in PostgreSQL, and not in memory
 * @param transactions whether each update is an explicit transaction
 * @param batch keys to a read; above 1 it is a bulk read, unless {@code async}
 * @param async whether a read starts a future for each of its keys and then waits for all
 * @param valueBytes the size of a row as JSON
 * @param delayMillis the delay on the link to Redis, in each direction
 */
public record Workload(
    int keys,
    int nearSize,
    double zipf,
    int nodes,
    int threads,
    double writeShare,
    boolean postgres,
    boolean transactions,
    int batch,
    boolean async,
    int valueBytes,
    boolean mutableValues,
    boolean compositeKeys,
    boolean virtualThreads,
    int delayMillis) {
  public Workload {
    require(keys >= 1 && keys <= 1_000_000, "keys must be from 1 to 1,000,000");
    require(nearSize >= 0, "nearSize must not be negative");
    require(zipf >= 0, "zipf must not be negative");
    require(threads >= 1 && threads <= 1024, "threads must be from 1 to 1,024");
    require(nodes >= 1 && nodes <= threads, "nodes must be from 1 to the number of threads");
    require(writeShare >= 0 && writeShare <= 1, "writeShare must be from 0 to 1");
    require(postgres || !transactions, "transactions need postgres");
    require(batch >= 1 && batch <= 1_000, "batch must be from 1 to 1,000");
    require(writeShare == 0 || (batch == 1 && !async), "batch and async are for reads alone");
    require(valueBytes >= Row.FEWEST_BYTES, "valueBytes must be at least " + Row.FEWEST_BYTES);
    require(
        (long) keys * valueBytes <= 500_000_000, "keys times valueBytes must be 500 MB or less");
    require(delayMillis >= 0 && delayMillis <= 20, "delayMillis must be from 0 to 20");
  }

  /** One thread on one node with no near tier, reading rows in memory uniformly. */
  public static Workload reading(int keys) {
    return new Workload(
        keys, 0, 0, 1, 1, 0, false, false, 1, false, Row.USUAL_BYTES, false, false, false, 0);
  }

  /** Returns the components by name. */
  public Map<String, Object> settings() {
    return Fork.JSON.convertValue(this, new TypeReference<LinkedHashMap<String, Object>>() {});
  }

  /** Returns a copy with these components changed. */
  public Workload with(Map<String, ?> changes) {
    Map<String, Object> settings = settings();
    require(settings.keySet().containsAll(changes.keySet()), "known are " + settings.keySet());
    settings.putAll(changes);
    return Fork.JSON.convertValue(settings, Workload.class);
  }

  public Workload with(String component, Object value) {
    return with(Map.of(component, value));
  }

  public Workload withNearSize(int nearSize) {
    return with("nearSize", nearSize);
  }

  public Workload withZipf(double zipf) {
    return with("zipf", zipf);
  }

  public Workload withNodes(int nodes) {
    return with("nodes", nodes);
  }

  public Workload withThreads(int threads) {
    return with("threads", threads);
  }

  public Workload withWriteShare(double writeShare) {
    return with("writeShare", writeShare);
  }

  public Workload onPostgres() {
    return with("postgres", true);
  }

  /**
   * Draws ids ahead of time, so that neither drawing nor boxing is measured. Every contender gets
   * the same ones. The length is a power of two, several times the number of keys.
   */
  Long[] drawIds() {
    double[] cumulative = new double[keys];
    Arrays.setAll(cumulative, rank -> Math.pow(rank + 1.0, -zipf));
    Arrays.parallelPrefix(cumulative, Double::sum);
    SplittableRandom random = new SplittableRandom(1);
    Long[] ids = new Long[Integer.highestOneBit(Math.max(keys, 8192)) * 16];
    for (int i = 0; i < ids.length; i++) {
      int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[keys - 1]));
      ids[i] = (long) (found < 0 ? -found - 1 : found);
    }
    return ids;
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }
}
