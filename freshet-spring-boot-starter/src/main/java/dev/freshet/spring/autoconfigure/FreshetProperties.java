package dev.freshet.spring.autoconfigure;

import dev.freshet.Profile;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The settings under {@code freshet}.
 *
 * @param enabled Whether Freshet is set up at all.
 * @param store URI of the store, such as redis://localhost:6379, or "embedded:". By default, the
 *     server that spring.data.redis names.
 * @param namespace Name that keeps this application's entries apart from others' on a server. By
 *     default, made from spring.cache.redis.key-prefix, or else "freshet".
 * @param timeout How long to wait for a silent store before going on without it.
 * @param syncWindow How long one sync lets an instance serve from process memory, and so how long a
 *     write takes.
 * @param refuseDegradedWrites Whether to refuse writes, before their commit, while the store is
 *     unreachable.
 * @param defaults Options of every cache.
 * @param caches Options of single caches, by name.
 * @param jdbc How DataSources are wrapped.
 */
@ConfigurationProperties(prefix = "freshet", ignoreUnknownFields = false)
public record FreshetProperties(
    @DefaultValue("true") boolean enabled,
    @Nullable String store,
    @Nullable String namespace,
    @DefaultValue("500ms") Duration timeout,
    @DefaultValue("4ms") Duration syncWindow,
    @DefaultValue("false") boolean refuseDegradedWrites,
    @DefaultValue Options defaults,
    @DefaultValue Map<String, Options> caches,
    @DefaultValue Jdbc jdbc) {

  /** Leaves out the store's URI, which may hold a password. */
  @Override
  public String toString() {
    return "FreshetProperties[namespace=" + namespace + ", caches=" + caches.keySet() + "]";
  }

  /**
   * The options of a cache.
   *
   * @param profile Defaults for a kind of data.
   * @param ttl Longest time that a value is kept. 10 minutes by default.
   * @param absentTtl Longest time that a null result is kept. A fifth of the TTL by default, up to
   *     a minute.
   * @param jitter Largest share of a TTL that is cut off at random. 0.1 by default.
   * @param maxStaleness How long other instances may serve an old value after a write. By default,
   *     not at all.
   * @param nearSize Entries kept in process memory. 10,000 by default; 0 turns the near tier off.
   * @param nearBytes Rough heap limit of the near tier. A sixteenth of the heap by default.
   * @param maxValueBytes Size above which a value is not cached. 4MB by default.
   * @param maxLoadTime How long others wait for a load before starting their own. 30 seconds by
   *     default.
   * @param staleIfError How long after its expiry a value may be served when the method throws.
   * @param holdFillsAfterWrite How long nothing is stored for a key after a write, for a source
   *     that lags.
   * @param invalidateAgainAfter Delay before a second invalidation, for a source that lags.
   */
  public record Options(
      @Nullable Profile profile,
      @Nullable Duration ttl,
      @Nullable Duration absentTtl,
      @Nullable Double jitter,
      @Nullable Duration maxStaleness,
      @Nullable Long nearSize,
      @Nullable DataSize nearBytes,
      @Nullable DataSize maxValueBytes,
      @Nullable Duration maxLoadTime,
      @Nullable Duration staleIfError,
      @Nullable Duration holdFillsAfterWrite,
      @Nullable Duration invalidateAgainAfter) {}

  /**
   * How DataSources are wrapped.
   *
   * @param outbox When invalidations are recorded in the database, for other instances to deliver.
   * @param outboxTable Name of the outbox's table.
   * @param noOutbox Names of DataSource beans that get no outbox, such as read replicas.
   * @param exclude Names of DataSource beans that are not wrapped.
   * @param readOnlyFunctions Names of SQL functions that change no data.
   */
  public record Jdbc(
      @DefaultValue("when-needed") Outbox outbox,
      @Nullable String outboxTable,
      @DefaultValue Set<String> noOutbox,
      @DefaultValue Set<String> exclude,
      @DefaultValue List<String> readOnlyFunctions) {}

  /** When invalidations are recorded in the database. */
  public enum Outbox {
    /** When the store cannot be told. */
    WHEN_NEEDED,
    /** With every write. */
    EVERY_WRITE,
    /** Never. */
    NEVER
  }
}
