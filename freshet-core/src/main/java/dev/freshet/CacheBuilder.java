package dev.freshet;

import static dev.freshet.internal.read.Settings.requireDuration;

import dev.freshet.behind.QueueOptions;
import dev.freshet.codec.Codec;
import dev.freshet.internal.audit.Audit;
import dev.freshet.internal.key.KeyFormat;
import dev.freshet.internal.read.Reader;
import dev.freshet.internal.read.Settings;
import dev.freshet.internal.read.Source;
import dev.freshet.internal.value.ValueFormat;
import dev.freshet.internal.write.WriteRule;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Defines a cache. Every option has a default. Durations run from 1 millisecond to 365 days, so
 * nothing can be stored forever. Not thread-safe.
 */
public final class CacheBuilder<K, V> {
  private static final Duration DEFAULT_TTL = Duration.ofMinutes(10);
  private static final Duration LONGEST_DEFAULT_ABSENT_TTL = Duration.ofMinutes(1);
  private static final double DEFAULT_JITTER = 0.1;
  private static final Duration DEFAULT_PATIENCE = Duration.ofSeconds(5);
  private static final int LARGEST_VALUE = 256 << 20;

  private record Reload<K>(
      Duration period, Supplier<? extends Iterable<? extends K>> keys, int keysPerSecond) {}

  private final Freshet freshet;
  private final String name;
  private final Class<K> keyType;
  private final Type valueType;

  private @Nullable Profile profile;
  private @Nullable Duration ttl;
  private @Nullable Duration absentTtl;
  private @Nullable Double jitter;
  private @Nullable Duration maxStaleness;
  private boolean expiryOnly;
  private long nearSize = 10_000;
  private long nearBytes = Runtime.getRuntime().maxMemory() / 16;
  private int maxValueBytes = 4 << 20;
  private Duration maxLoadTime = Duration.ofSeconds(30);
  private Duration loadTimeout = Duration.ZERO;
  private Duration staleIfError = Duration.ZERO;
  private Duration holdFills = Duration.ZERO;
  private Duration againAfter = Duration.ZERO;
  private boolean refreshAhead;
  private boolean queued;
  private @Nullable Codec<V> codec;
  private @Nullable String format;
  private @Nullable Source<K, V> bulkLoader;
  private @Nullable Reload<K> reload;
  private Audit.@Nullable Options audit;
  private Strategy.@Nullable Choice<K, V> writing;
  private @Nullable BiFunction<? super K, ? super V, Duration> entryTtl;
  private @Nullable Function<? super K, ? extends Collection<String>> keyTags;
  private @Nullable BiFunction<? super K, ? super V, ? extends Collection<String>> valueTags;
  private @Nullable ToLongFunction<? super V> version;

  /** See {@link Integration#variant}. */
  boolean variant;

  CacheBuilder(Freshet freshet, String name, Class<K> keyType, Type valueType) {
    if (Arguments.present(name, "The cache's name").isBlank()) {
      throw new IllegalArgumentException("A cache's name is blank. Give one such as \"product\".");
    }
    this.freshet = freshet;
    this.name = name;
    this.keyType = Arguments.present(keyType, "The key type");
    this.valueType = Arguments.present(valueType, "The value type");
  }

  /** Takes the defaults for a kind of data. Other options override it, in whatever order. */
  public CacheBuilder<K, V> profile(Profile profile) {
    this.profile = Arguments.present(profile, "profile");
    return this;
  }

  /** The longest that a value is kept, in either tier. 10 minutes by default. */
  public CacheBuilder<K, V> ttl(Duration ttl) {
    this.ttl = requireDuration(ttl, "ttl");
    return this;
  }

  /** Gives each value a TTL of its own, in place of {@link #ttl}. */
  public CacheBuilder<K, V> entryTtl(BiFunction<? super K, ? super V, Duration> ttl) {
    this.entryTtl = Arguments.present(ttl, "entryTtl");
    return this;
  }

  /** The longest that a row's absence is kept. A fifth of the TTL by default, up to a minute. */
  public CacheBuilder<K, V> absentTtl(Duration ttl) {
    this.absentTtl = requireDuration(ttl, "absentTtl");
    return this;
  }

  /**
   * The largest share of a TTL that is cut off at random, so that values loaded together do not
   * expire together. 0.1 by default.
   */
  public CacheBuilder<K, V> jitter(double share) {
    if (!(share >= 0 && share < 1)) {
      throw new IllegalArgumentException(
          "jitter is " + share + ". Give a share from 0 up to but not including 1.");
    }
    this.jitter = share;
    return this;
  }

  /** How many entries are kept in process memory. 10,000 by default; 0 turns the near tier off. */
  public CacheBuilder<K, V> nearSize(long entries) {
    Arguments.atLeast(0, entries, "nearSize");
    this.nearSize = entries;
    return this;
  }

  /** Roughly how much heap the near tier may take. A sixteenth of the maximum heap by default. */
  public CacheBuilder<K, V> nearBytes(long bytes) {
    Arguments.atLeast(1024, bytes, "nearBytes");
    this.nearBytes = bytes;
    return this;
  }

  /** A value that encodes to more than this is returned but not cached. 4 MiB by default. */
  public CacheBuilder<K, V> maxValueBytes(int bytes) {
    if (bytes < 1 || bytes > LARGEST_VALUE) {
      throw new IllegalArgumentException(
          "maxValueBytes is " + bytes + ". Give a size from 1 byte to 256 MiB.");
    }
    this.maxValueBytes = bytes;
    return this;
  }

  /**
   * Lets other nodes serve an old value for this long after a write. In return, writers do not wait
   * and readers sync less often. By default they may not at all.
   */
  public CacheBuilder<K, V> maxStaleness(Duration staleness) {
    this.maxStaleness = requireDuration(staleness, "maxStaleness");
    return this;
  }

  /**
   * Declares that writers do not invalidate this cache. It then needs a {@link #maxStaleness}, is
   * refused if its TTL is longer than that, and cuts each {@link #entryTtl} down to it.
   */
  public CacheBuilder<K, V> expiryOnly() {
    this.expiryOnly = true;
    return this;
  }

  /**
   * Tags each value, so that {@link Freshet#invalidateTag} drops it. Not called for absent rows.
   */
  public CacheBuilder<K, V> tags(
      BiFunction<? super K, ? super V, ? extends Collection<String>> tags) {
    this.valueTags = Arguments.present(tags, "tags");
    return this;
  }

  /** Like {@link #tags}, for those that follow from the key. These cover absent rows too. */
  public CacheBuilder<K, V> keyTags(Function<? super K, ? extends Collection<String>> tags) {
    this.keyTags = Arguments.present(tags, "keyTags");
    return this;
  }

  /** Loads the misses of {@link Cache#getAll}, and all misses if there is no other loader. */
  public CacheBuilder<K, V> bulkLoader(BulkLoader<K, V, ?> loader) {
    this.bulkLoader = Loaders.bulk(loader);
    return this;
  }

  /**
   * How long others wait for a load before starting their own. A slower load is returned but not
   * cached. 30 seconds by default.
   */
  public CacheBuilder<K, V> maxLoadTime(Duration time) {
    this.maxLoadTime = requireDuration(time, "maxLoadTime");
    return this;
  }

  /**
   * Makes a read give up on its load after this long, with a {@link
   * dev.freshet.error.LoadTimeoutException} or what {@link #staleIfError} allows. Loaders then run
   * on Freshet's threads, except inside a transaction or another loader, where there is no timeout.
   */
  public CacheBuilder<K, V> loadTimeout(Duration timeout) {
    this.loadTimeout = requireDuration(timeout, "loadTimeout");
    return this;
  }

  /**
   * When a load fails or times out, serves a value that expired at most this long ago. Never one
   * that was invalidated.
   */
  public CacheBuilder<K, V> staleIfError(Duration grace) {
    this.staleIfError = requireDuration(grace, "staleIfError");
    return this;
  }

  /** Reloads values that are being read shortly before they expire, in the background. */
  public CacheBuilder<K, V> refreshAhead() {
    this.refreshAhead = true;
    return this;
  }

  /**
   * Has one of the nodes load these keys again in the background, at start and then a period after
   * each run. Their old values are served until the new ones are in.
   */
  public CacheBuilder<K, V> reloadEvery(
      Duration period, Supplier<? extends Iterable<? extends K>> keys, int keysPerSecond) {
    Arguments.atLeast(1, keysPerSecond, "keysPerSecond");
    this.reload =
        new Reload<>(
            requireDuration(period, "The reload period"),
            Arguments.present(keys, "keys"),
            keysPerSecond);
    return this;
  }

  /** Like {@link #audit(int, Duration)} with a patience of 5 seconds. */
  public CacheBuilder<K, V> audit(int checksPerSecond) {
    return audit(checksPerSecond, DEFAULT_PATIENCE);
  }

  /**
   * Has this node load entries that it serves again, in the background, to catch writes that bypass
   * Freshet. An entry that differs from its row is invalidated, and reported as an {@link
   * dev.freshet.monitor.Event.StaleEntry}.
   *
   * @param patience how long it must stay wrong first: longer than the time from any commit to its
   *     invalidation
   */
  public CacheBuilder<K, V> audit(int checksPerSecond, Duration patience) {
    Arguments.atLeast(1, checksPerSecond, "checksPerSecond");
    this.audit =
        new Audit.Options(checksPerSecond, requireDuration(patience, "The audit's patience"));
    return this;
  }

  /** For a source that lags its writes: stores nothing for a key until this long after a write. */
  public CacheBuilder<K, V> holdFillsAfterWrite(Duration hold) {
    this.holdFills = requireDuration(hold, "holdFillsAfterWrite");
    return this;
  }

  /** For a source that lags its writes: invalidates a key once more, this long after a write. */
  public CacheBuilder<K, V> invalidateAgainAfter(Duration delay) {
    this.againAfter = requireDuration(delay, "invalidateAgainAfter");
    return this;
  }

  /** For a source that lags its writes: never stores a row below a version seen for its key. */
  public CacheBuilder<K, V> versionedBy(ToLongFunction<? super V> version) {
    this.version = Arguments.present(version, "versionedBy");
    return this;
  }

  /** Turns values into bytes and back, in place of the built-in codec. */
  public CacheBuilder<K, V> codec(Codec<V> codec) {
    this.codec = Arguments.present(codec, "codec");
    return this;
  }

  /**
   * Names the values' format, in place of the id that follows their type's shape. An entry of
   * another format is a miss.
   */
  public CacheBuilder<K, V> format(String format) {
    this.format = Arguments.present(format, "format");
    return this;
  }

  /**
   * Has {@link Cache#put} and {@link Cache#remove} change the database at once, and then load the
   * key, so that the next read on any node is a hit. Inside a transaction on a wrapped DataSource,
   * the key is loaded in the background after the commit.
   */
  public CacheBuilder<K, V> writeThrough(Writer<K, V> writer) {
    Arguments.present(writer, "The writer");
    return writing(parts -> new ThroughStrategy<>(parts, writer));
  }

  /** Like {@link #writeBehind(Writer, QueueOptions)} with the default options. */
  public CacheBuilder<K, V> writeBehind(Writer<K, V> writer) {
    return writeBehind(writer, new QueueOptions());
  }

  /**
   * Has {@link Cache#put} and {@link Cache#remove} return once the write is durably queued. Every
   * node reads it at once, and the writer gets it later, in a batch and perhaps more than once.
   * While the store is unreachable, reads and writes fail.
   */
  public CacheBuilder<K, V> writeBehind(Writer<K, V> writer, QueueOptions options) {
    Arguments.present(writer, "The writer");
    QueueOptions.Values chosen = Arguments.present(options, "options").values();
    writing(parts -> new BehindStrategy<>(parts, writer, chosen));
    this.queued = true;
    return this;
  }

  private CacheBuilder<K, V> writing(Strategy.Choice<K, V> choice) {
    if (writing != null) {
      throw conflict("already has a writer. Give it one, either writeThrough or writeBehind.");
    }
    this.writing = choice;
    return this;
  }

  /** Builds a cache whose reads bring their own loader, or use the {@link #bulkLoader}. */
  public Cache<K, V> build() {
    return assemble(null);
  }

  /**
   * Builds a read-through cache. Defining a name again in the same way gives the same entries.
   *
   * @throws IllegalStateException if options conflict, or the name is already defined differently
   */
  public Cache<K, V> build(Loader<? super K, ? extends V, ?> loader) {
    return assemble(Loaders.single(loader));
  }

  private Cache<K, V> assemble(@Nullable Source<K, V> loader) {
    freshet.node.requireOpen();
    Source<K, V> anyLoader = bulkLoader != null ? bulkLoader : loader;
    if (anyLoader == null && (refreshAhead || reload != null || writing != null || audit != null)) {
      throw conflict("loads values by itself but has no loader. Pass one to build(loader).");
    }
    Strategy.Parts<K, V> parts = define(anyLoader);
    Strategy<K, V> strategy = writing == null ? new Strategy<>(parts) : writing.start(parts);
    if (strategy.hasQueue()) {
      freshet.caches.addBacklog(name, strategy.backlog());
    }
    if (anyLoader != null && parts.isNew() && parts.settings().caches()) {
      Source<K, V> source = strategy.source(anyLoader);
      if (reload != null) {
        parts
            .reader()
            .warmer(source)
            .reloadEvery(reload.period(), reload.keys(), reload.keysPerSecond());
      }
      if (audit != null) {
        startAudit(parts, source, audit);
      }
    }
    return new DefaultCache<>(strategy, loader, bulkLoader);
  }

  Strategy.Parts<K, V> define(@Nullable Source<K, V> anyLoader) {
    Settings<K, V> settings = settings();
    var rule = new WriteRule(settings.maxStaleness().isZero(), holdFills, againAfter);
    KeyFormat<K> keys = KeyFormat.of(keyType);
    ValueFormat<V> declared = ValueFormat.of(valueType, codec, format);
    // Entries that a node loaded without looking in the queue must be misses for one that does.
    ValueFormat<V> values = queued ? declared.apart("queued") : declared.packed();
    var fresh = new Reader<>(freshet.reads, settings, keys, values);
    Reader<K, V> reader =
        freshet.caches.define(
            new Registry.Definition(keyType, valueType, values.id(), settings, rule, variant),
            fresh);
    return new Strategy.Parts<>(
        freshet, keyType, values, settings, rule, reader, anyLoader, reader == fresh);
  }

  private void startAudit(Strategy.Parts<K, V> parts, Source<K, V> source, Audit.Options options) {
    Consumer<K> repair =
        key -> parts.freshet().transactions.invalidate(parts.targets(List.of(key)));
    // Until the second invalidation, a source that lags may well have left an old row.
    var patient = new Audit.Options(options.checksPerSecond(), options.patience().plus(againAfter));
    new Audit<>(freshet.node, parts.reader().probe(source), repair, name, patient).start();
  }

  private Settings<K, V> settings() {
    Duration ttl =
        Objects.requireNonNullElse(this.ttl, profile == null ? DEFAULT_TTL : profile.ttl());
    Duration absentTtl = this.absentTtl != null ? this.absentTtl : defaultAbsentTtl(ttl);
    boolean configuration = profile == Profile.CONFIGURATION;
    Duration staleness =
        Objects.requireNonNullElse(
            maxStaleness, configuration ? Profile.CONFIGURATION.ttl() : Duration.ZERO);
    Duration longestTtl = expiryOnly || configuration ? staleness : Settings.LONGEST;
    if (ttl.compareTo(longestTtl) > 0 || absentTtl.compareTo(longestTtl) > 0) {
      throw conflict(
          "relies on expiry alone, so it can be stale for its whole TTL, which is longer than its"
              + " maxStaleness of %s. Shorten the TTL or declare more staleness."
                  .formatted(staleness));
    }
    if (audit != null && (expiryOnly || configuration)) {
      throw conflict("relies on expiry alone, so it is meant to go stale. Leave out audit().");
    }
    if (audit != null
        && entryTtl == null
        && ttl.compareTo(audit.patience()) <= 0
        && profile != Profile.NEVER_CACHED) {
      throw conflict(
          "has a TTL within its audit's patience of %s, so nothing could be reported. Give audit() a shorter one."
              .formatted(audit.patience()));
    }
    return new Settings<>(
        name,
        profile != Profile.NEVER_CACHED,
        ttl,
        longestTtl,
        absentTtl,
        Objects.requireNonNullElse(jitter, profile == null ? DEFAULT_JITTER : profile.jitter()),
        nearSize,
        nearBytes,
        maxValueBytes,
        staleness,
        maxLoadTime,
        loadTimeout,
        staleIfError,
        refreshAhead,
        audit != null,
        entryTtl,
        keyTags,
        valueTags,
        version);
  }

  private static Duration defaultAbsentTtl(Duration ttl) {
    return Duration.ofMillis(Math.min(ttl.toMillis() / 5, LONGEST_DEFAULT_ABSENT_TTL.toMillis()));
  }

  private IllegalStateException conflict(String problem) {
    return new IllegalStateException("Cache '" + name + "' " + problem);
  }
}
