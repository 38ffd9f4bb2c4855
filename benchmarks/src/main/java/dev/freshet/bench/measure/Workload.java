package dev.freshet.bench.measure;

import java.util.Arrays;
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
 */
public record Workload(
    int keys,
    int nearSize,
    double zipf,
    int nodes,
    int threads,
    double writeShare,
    boolean postgres) {
  public Workload {
    require(keys >= 1 && keys <= 1_000_000, "keys must be from 1 to 1,000,000");
    require(nearSize >= 0, "nearSize must not be negative");
    require(zipf >= 0, "zipf must not be negative");
    require(threads >= 1 && threads <= 1024, "threads must be from 1 to 1,024");
    require(nodes >= 1 && nodes <= threads, "nodes must be from 1 to the number of threads");
    require(writeShare >= 0 && writeShare <= 1, "writeShare must be from 0 to 1");
  }

  /** One thread on one node with no near tier, reading rows in memory uniformly. */
  public static Workload reading(int keys) {
    return new Workload(keys, 0, 0, 1, 1, 0, false);
  }

  public Workload withNearSize(int nearSize) {
    return new Workload(keys, nearSize, zipf, nodes, threads, writeShare, postgres);
  }

  public Workload withZipf(double zipf) {
    return new Workload(keys, nearSize, zipf, nodes, threads, writeShare, postgres);
  }

  public Workload withNodes(int nodes) {
    return new Workload(keys, nearSize, zipf, nodes, threads, writeShare, postgres);
  }

  public Workload withThreads(int threads) {
    return new Workload(keys, nearSize, zipf, nodes, threads, writeShare, postgres);
  }

  public Workload withWriteShare(double writeShare) {
    return new Workload(keys, nearSize, zipf, nodes, threads, writeShare, postgres);
  }

  public Workload onPostgres() {
    return new Workload(keys, nearSize, zipf, nodes, threads, writeShare, true);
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
