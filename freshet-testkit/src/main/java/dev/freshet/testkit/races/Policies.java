package dev.freshet.testkit.races;

import java.time.Duration;

/** The hand-written policies, each as it is usually taught. */
final class Policies {
  static final Duration TTL = Duration.ofMinutes(5);

  private static final Duration DELAY = Duration.ofMillis(500);
  private static final Duration LEASE_TTL = Duration.ofSeconds(10);

  private Policies() {}

  /** Fills on a miss. Subclasses differ in how they write. */
  abstract static class CacheAside implements Policy {
    @Override
    public Row read(ModelNode node, String key) {
      if (node.cache().get(key) instanceof Row cached) {
        return cached;
      }
      Row row = node.database().read();
      fill(node.cache(), key, row);
      return row;
    }

    void fill(ModelCache cache, String key, Row row) {
      cache.set(key, row, TTL);
    }
  }

  static class DeleteBeforeCommit extends CacheAside {
    @Override
    public void write(ModelNode node, String key, int value) {
      node.database().update(value);
      node.cache().delete(key);
      node.database().commit();
    }
  }

  static class DeleteAfterCommit extends CacheAside {
    @Override
    public void write(ModelNode node, String key, int value) {
      save(node, value);
      node.cache().delete(key);
    }
  }

  static class DeleteAfterCommitWithoutTtl extends DeleteAfterCommit {
    @Override
    void fill(ModelCache cache, String key, Row row) {
      cache.set(key, row, ModelCache.NO_TTL);
    }
  }

  static class SetAfterCommit extends CacheAside {
    @Override
    public void write(ModelNode node, String key, int value) {
      fill(node.cache(), key, save(node, value));
    }
  }

  static class SetBeforeCommit extends CacheAside {
    @Override
    public void write(ModelNode node, String key, int value) {
      fill(node.cache(), key, node.database().update(value));
      node.database().commit();
    }
  }

  static class DelayedDoubleDelete extends CacheAside {
    @Override
    public void write(ModelNode node, String key, int value) {
      save(node, value);
      node.later(DELAY, () -> node.cache().delete(key));
      node.cache().delete(key);
    }
  }

  static class SetIfNewer extends SetAfterCommit {
    @Override
    void fill(ModelCache cache, String key, Row row) {
      cache.setIfNewer(key, row, TTL);
    }
  }

  static class VersionKey extends CacheAside {
    private static final String VERSION = "v";

    @Override
    public Row read(ModelNode node, String key) {
      long version = node.cache().get(VERSION) instanceof Long count ? count : 0;
      return super.read(node, key + ":" + version);
    }

    @Override
    public void write(ModelNode node, String key, int value) {
      save(node, value);
      node.cache().increment(VERSION);
    }
  }

  static class WriteBehind extends CacheAside {
    @Override
    public void write(ModelNode node, String key, int value) {
      fill(node.cache(), key, new Row(value, 0));
      node.later(DELAY, () -> save(node, value));
    }
  }

  static class Leases extends DeleteAfterCommit {
    @Override
    public Row read(ModelNode node, String key) {
      ModelCache cache = node.cache();
      if (cache.get(key) instanceof Row cached) {
        return cached;
      }
      String lease = cache.newLease();
      boolean leased = cache.setIfAbsent(key, lease, LEASE_TTL);
      Row row = node.database().read();
      if (leased) {
        cache.compareAndSet(key, lease, row, TTL);
      }
      return row;
    }
  }

  private static Row save(ModelNode node, int value) {
    Row row = node.database().update(value);
    node.database().commit();
    return row;
  }
}
