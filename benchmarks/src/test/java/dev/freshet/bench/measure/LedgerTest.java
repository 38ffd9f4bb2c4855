package dev.freshet.bench.measure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.bench.contender.Contender;
import dev.freshet.bench.contender.Node;
import dev.freshet.bench.data.Row;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private final Ledger ledger = new Ledger(10);

  @Test
  void countsOnlyTheReadsThatMissAReturnedWrite() {
    try (Deployment deployment = Deployment.open(unconnectedCaches(2, 2))) {
      Node writer = deployment.nodeOf(0);
      Node other = deployment.nodeOf(1);
      assertThat(ledger.readIsStale(other, 7L)).isFalse();

      ledger.write(writer, 7L);

      assertThat(ledger.readIsStale(other, 7L)).isTrue();
      assertThat(ledger.readIsStale(other, 8L)).isFalse();
      assertThat(ledger.readIsStale(writer, 7L)).isFalse();
    }
  }

  @Test
  void aReadThatOverlapsAWriteMayReturnTheOlderVersion() {
    Node overtaken =
        new Node() {
          @Override
          public Row read(Long id) {
            ledger.write(this, id);
            return Row.of(id, 0);
          }

          @Override
          public long write(Long id) {
            return 1;
          }

          @Override
          public void close() {}
        };
    assertThat(ledger.readIsStale(overtaken, 7L)).isFalse();
    assertThat(ledger.readIsStale(overtaken, 7L)).isTrue();
  }

  @Test
  void staleReadsReachTheResultOfAForkedTrial() throws Exception {
    Map<Metric, Double> twoNodes = Fork.run(new Traffic(), unconnectedCaches(2, 2));
    Map<Metric, Double> oneThread = Fork.run(new Traffic(), unconnectedCaches(1, 1));

    assertThat(twoNodes.get(Metric.STALE_READS)).isPositive();
    assertThat(oneThread.get(Metric.STALE_READS)).isZero();
  }

  /** Caffeine alone is stale by design on two nodes, since neither hears of the other's writes. */
  private static Trial unconnectedCaches(int nodes, int threads) {
    Workload workload =
        Workload.reading(10)
            .withNearSize(10)
            .withThreads(threads)
            .withNodes(nodes)
            .withWriteShare(0.1);
    return new Trial(Contender.CAFFEINE, workload, "", "", 0, 700, List.of());
  }
}
