package dev.freshet.soak.node;

import dev.freshet.Freshet;
import dev.freshet.jdbc.FreshetDataSource;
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
      var table = new Table(FreshetDataSource.wrap(freshet, pool), usage);
      new Operations("plain", 20, freshet, table, mix, cache -> cache);
      new Operations("far", 1, freshet, table, mix, cache -> cache.nearSize(0));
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
              cache -> cache.keyTags(row -> List.of(Operations.tagOf(row))))
          .addWritesByTag();
      new Operations(
              "value-tagged",
              20,
              freshet,
              table,
              mix,
              cache -> cache.tags((row, item) -> List.of(Operations.tagOf(item.id()))))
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

  abstract void addTo(Mix mix, String uri, DataSource pool, Usage usage);
}
