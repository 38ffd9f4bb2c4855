package dev.freshet.spring.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.FreshetBuilder;
import dev.freshet.redis.RedisStore;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.util.ClassUtils;
import org.springframework.util.DigestUtils;

/** Chooses the store from all that an application may have said about it. */
final class StoreChoice {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");
  private static final String CONNECTION_FACTORY =
      "org.springframework.data.redis.connection.RedisConnectionFactory";
  private static final List<String> DETAILS =
      List.of(
          "org.springframework.boot.autoconfigure.data.redis.RedisConnectionDetails",
          "org.springframework.boot.data.redis.autoconfigure.DataRedisConnectionDetails");
  private static final int LONGEST_PREFIX = 48;

  private final FreshetProperties properties;
  private final Binder binder;
  private final ConfigurableListableBeanFactory beans;

  StoreChoice(FreshetProperties properties, Binder binder, ConfigurableListableBeanFactory beans) {
    this.properties = properties;
    this.binder = binder;
    this.beans = beans;
  }

  void applyTo(FreshetBuilder builder) {
    String namespace = namespace();
    Setting.apply("freshet.namespace", namespace, builder::namespace);
    if (properties.store() != null) {
      builder.store(properties.store());
      return;
    }
    RedisAddress address = address();
    if (address == null) {
      logger.warn(
          "Freshet has no Redis, so its cache is in this process and is for ONE INSTANCE only: a"
              + " second instance would serve stale values. Set spring.data.redis.host to share it,"
              + " or freshet.store=embedded: if one instance is all there is.");
      return;
    }
    logger.info("Freshet is using Redis at {}, in the namespace '{}'", address.nodes(), namespace);
    RedisStore.Builder store;
    try {
      store = RedisStore.builder(address.uri());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "The settings under spring.data.redis are wrong. " + e.getMessage(), e);
    }
    if (address.bundle() != null) {
      store.sslContext(address.bundle().createSslContext());
    }
    builder.store(store.namespace(namespace).timeout(properties.timeout()).build());
  }

  /** Null for the embedded store. */
  @Nullable RedisAddress address() {
    if (binder.bind("spring.cache.type", String.class).orElse("").equalsIgnoreCase("simple")) {
      return null;
    }
    for (String name : beanNames(beans, DETAILS)) {
      Object details = beans.getBean(name);
      // Boot's own only repeat the properties.
      if (!details
          .getClass()
          .getName()
          .matches("org\\.springframework\\.boot\\..*\\.Properties\\w+")) {
        return RedisAddress.fromDetails(details);
      }
    }
    if (!RedisAddress.isSet(binder)) {
      if (!ClassUtils.isPresent(CONNECTION_FACTORY, beans.getBeanClassLoader())) {
        return null;
      }
      beanNames(beans, List.of(CONNECTION_FACTORY)).forEach(this::requireBootsOwn);
    }
    return RedisAddress.fromProperties(binder, () -> beans.getBean(SslBundles.class));
  }

  private void requireBootsOwn(String factory) {
    String maker =
        beans.containsBeanDefinition(factory)
            ? beans.getBeanDefinition(factory).getFactoryBeanName()
            : null;
    if (maker == null || !maker.startsWith("org.springframework.boot.")) {
      throw new IllegalStateException(
          "The bean '%s' connects to a Redis whose address Freshet cannot see. Give it in freshet.store."
              .formatted(factory));
    }
  }

  /** The beans of those of the types that are on the class path. */
  static List<String> beanNames(ConfigurableListableBeanFactory beans, List<String> types) {
    ClassLoader loader = beans.getBeanClassLoader();
    return types.stream()
        .filter(type -> ClassUtils.isPresent(type, loader))
        .flatMap(
            type ->
                Stream.of(
                    beans.getBeanNamesForType(
                        ClassUtils.resolveClassName(type, loader), true, false)))
        .toList();
  }

  /** Applications that a key prefix kept apart must stay apart. */
  private String namespace() {
    String prefix = binder.bind("spring.cache.redis.key-prefix", String.class).orElse("");
    if (properties.namespace() != null || prefix.isEmpty()) {
      return requireNonNullElse(properties.namespace(), "freshet");
    }
    String readable = prefix.replaceAll("[^A-Za-z0-9._-]", "");
    return readable.substring(0, Math.min(readable.length(), LONGEST_PREFIX))
        + "-"
        + DigestUtils.md5DigestAsHex(prefix.getBytes(UTF_8)).substring(0, 8);
  }
}
