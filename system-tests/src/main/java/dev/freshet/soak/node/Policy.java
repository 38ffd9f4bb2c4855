package dev.freshet.soak.node;

import dev.freshet.Freshet;
import dev.freshet.jdbc.FreshetDataSource;
import dev.freshet.monitor.CacheStats;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/** How the nodes cache. */
public enum Policy {
  /** Freshet, with default options on the node and the outbox on. */
  FRESHET {
    @Override
    void addTo(Mix mix, String uri, DataSource pool, Usage usage) {
      Freshet freshet = Freshet.builder().store(uri).listener(NodeMain::reportEvent).build();
      usage.auditsSoFar =
          () -> freshet.cacheStats().values().stream().mapToLong(CacheStats::audits).sum();
      var table = new Table(FreshetDataSource.wrap(freshet, pool), usage);
      new Operations("plain", 20, freshet, table, mix, cache -> cache.audit(AUDITS));
      new Operations("far", 1, freshet, table, mix, cache -> cache.nearSize(0).audit(AUDITS));
      new Operations(
          "refreshed",
          20,
          freshet,
          table,
          mix,
          cache -> cache.ttl(Duration.ofSeconds(2)).refreshAhead());
      new Operations(
              "key-tagged",
              20,
              freshet,
              table,
              mix,
              cache -> cache.audit(AUDITS).keyTags(row -> List.of(Operations.tagOf(row))))
          .addWritesByTag();
      new Operations(
              "value-tagged",
              20,
              freshet,
              table,
              mix,
              cache ->
                  cache.audit(AUDITS).tags((row, item) -> List.of(Operations.tagOf(item.id()))))
          .addWritesByTag();
    }
  },

  /** Hand-written cache-aside, which shows that the soak can find stale reads. */
  CACHE_ASIDE {
    @Override
    void addTo(Mix mix, String uri, DataSource pool, Usage usage) {
      CacheAside.addTo(mix, uri, new Table(pool, usage));
    }
  };

  /** Checks a second, for each cache whose entries outlive the audit's patience. */
  static final int AUDITS = 10;

  abstract void addTo(Mix mix, String uri, DataSource pool, Usage usage);
}
