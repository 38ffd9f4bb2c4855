package dev.freshet.spring.autoconfigure;

import dev.freshet.CacheBuilder;
import dev.freshet.Freshet;
import dev.freshet.spring.autoconfigure.FreshetProperties.Options;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.convert.DurationStyle;

/** Each cache's options: its own, over Freshet's defaults, over what carries over from Spring's. */
final class CacheSettings implements BiConsumer<String, CacheBuilder<?, ?>> {
  private static final String REDIS_TTL = "spring.cache.redis.time-to-live";
  private static final String CAFFEINE = "spring.cache.caffeine.spec";
  private static final Pattern CAFFEINE_TTL =
      Pattern.compile("expireAfterWrite\\s*=\\s*(\\d+[dhms])");
  private static final Pattern CAFFEINE_SIZE = Pattern.compile("maximumSize\\s*=\\s*(\\d+)");

  private final FreshetProperties properties;
  private final @Nullable Duration redisTtl;
  private final String caffeineSpec;

  /** Ignoring case, which the name of an environment variable cannot keep. */
  private final Map<String, Options> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  CacheSettings(FreshetProperties properties, Binder binder) {
    this.properties = properties;
    this.redisTtl = binder.bind(REDIS_TTL, Duration.class).orElse(null);
    this.caffeineSpec = binder.bind(CAFFEINE, String.class).orElse("");
    byName.putAll(properties.caches());
    try (Freshet trial = Freshet.embedded()) {
      tryOut(trial, "freshet.defaults", "*");
      byName.keySet().forEach(name -> tryOut(trial, "freshet.caches." + name, name));
    }
  }

  /** Options can conflict, which shows only when a cache is built. */
  private void tryOut(Freshet trial, String property, String name) {
    CacheBuilder<?, ?> builder = trial.cache(name, String.class, String.class);
    accept(name, builder);
    try {
      builder.build();
    } catch (IllegalStateException e) {
      throw new IllegalStateException(
          "The settings under " + property + " conflict. " + e.getMessage(), e);
    }
  }

  @Override
  public void accept(String name, CacheBuilder<?, ?> builder) {
    Options own = byName.get(name);
    Options defaults = properties.defaults();
    // An option beats a profile, so a wider setting must not be passed on over a narrower profile.
    boolean ownProfile = own != null && own.profile() != null;
    if (!ownProfile && defaults.profile() == null) {
      Setting.apply(
          CAFFEINE, inSpec(CAFFEINE_TTL), ttl -> builder.ttl(DurationStyle.detectAndParse(ttl)));
      // To Spring Data Redis, zero is for ever. Freshet keeps nothing for ever.
      Setting.apply(
          REDIS_TTL, redisTtl == null || redisTtl.toMillis() <= 0 ? null : redisTtl, builder::ttl);
    }
    Setting.apply(CAFFEINE, inSpec(CAFFEINE_SIZE), size -> builder.nearSize(Long.parseLong(size)));
    if (!ownProfile) {
      applyLifetimes("freshet.defaults.", defaults, builder);
    }
    applyRest("freshet.defaults.", defaults, builder);
    if (own != null) {
      applyLifetimes("freshet.caches." + name + ".", own, builder);
      applyRest("freshet.caches." + name + ".", own, builder);
    }
  }

  private @Nullable String inSpec(Pattern option) {
    Matcher found = option.matcher(caffeineSpec);
    return found.find() ? found.group(1) : null;
  }

  private static void applyLifetimes(String prefix, Options options, CacheBuilder<?, ?> builder) {
    Setting.apply(prefix + "profile", options.profile(), builder::profile);
    Setting.apply(prefix + "ttl", options.ttl(), builder::ttl);
    Setting.apply(prefix + "absent-ttl", options.absentTtl(), builder::absentTtl);
    Setting.apply(prefix + "jitter", options.jitter(), builder::jitter);
    Setting.apply(prefix + "max-staleness", options.maxStaleness(), builder::maxStaleness);
  }

  private static void applyRest(String prefix, Options options, CacheBuilder<?, ?> builder) {
    Setting.apply(prefix + "near-size", options.nearSize(), builder::nearSize);
    Setting.apply(
        prefix + "near-bytes", options.nearBytes(), size -> builder.nearBytes(size.toBytes()));
    Setting.apply(
        prefix + "max-value-bytes",
        options.maxValueBytes(),
        size -> builder.maxValueBytes(Math.toIntExact(size.toBytes())));
    Setting.apply(prefix + "max-load-time", options.maxLoadTime(), builder::maxLoadTime);
    Setting.apply(prefix + "stale-if-error", options.staleIfError(), builder::staleIfError);
    Setting.apply(
        prefix + "hold-fills-after-write",
        options.holdFillsAfterWrite(),
        builder::holdFillsAfterWrite);
    Setting.apply(
        prefix + "invalidate-again-after",
        options.invalidateAgainAfter(),
        builder::invalidateAgainAfter);
  }
}
