package dev.freshet.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.Freshet;
import dev.freshet.FreshetBuilder;
import dev.freshet.redis.RedisStore;
import dev.freshet.spi.Store;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which Redis, and which namespace in it. */
public final class RedisOptions {
  private static final Pattern NO_PASSWORD =
      Pattern.compile("(?<scheme>[\\w-]+://)(?:(?<user>[^:@/]*):?@)?(?<rest>[^@]*)");

  /** Longer than a node's: nobody's request is waiting, and an operator may be far away. */
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  @Option(
      names = "--redis",
      paramLabel = "URI",
      description = {
        "The URI that the application uses. By default FRESHET_REDIS, or else"
            + " redis://localhost:6379. If it has no password, FRESHET_REDIS_PASSWORD is used."
      })
  private String uri = fromEnvironment("FRESHET_REDIS", "redis://localhost:6379");

  @Option(
      names = "--namespace",
      paramLabel = "NAME",
      description = "The application's namespace. By default FRESHET_NAMESPACE, or else freshet.")
  private String namespace = fromEnvironment("FRESHET_NAMESPACE", "freshet");

  public String namespace() {
    return namespace;
  }

  /** A store that connects on first use. */
  public Store store() {
    return RedisStore.builder(uri()).namespace(namespace).timeout(PATIENCE).build();
  }

  /** A node, for a command that needs the whole protocol. */
  public FreshetBuilder node() {
    return Freshet.builder().store(uri()).namespace(namespace);
  }

  /** A node for one short job, which would rather wait for Redis than go on without it. */
  public FreshetBuilder patientNode() {
    return node().timeout(PATIENCE);
  }

  private String uri() {
    return withPassword(uri.strip(), System.getenv("FRESHET_REDIS_PASSWORD"));
  }

  static String withPassword(String uri, @Nullable String password) {
    Matcher parts = NO_PASSWORD.matcher(uri);
    if (password == null || password.isEmpty() || !parts.matches()) {
      return uri;
    }
    return "%s%s:%s@%s"
        .formatted(
            parts.group("scheme"),
            Objects.requireNonNullElse(parts.group("user"), ""),
            URLEncoder.encode(password, UTF_8).replace("+", "%20"),
            parts.group("rest"));
  }

  private static String fromEnvironment(String name, String otherwise) {
    return Objects.requireNonNullElse(System.getenv(name), otherwise);
  }
}
