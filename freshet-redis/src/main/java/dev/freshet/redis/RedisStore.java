package dev.freshet.redis;

import dev.freshet.spi.Store;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Builds a store on Redis or Valkey, for {@code Freshet.builder().store(...)}. It is needed only
 * for what a URI cannot say, such as which certificates to trust.
 */
public final class RedisStore {
  private RedisStore() {}

  /**
   * Starts from a URI such as {@code rediss://user:password@host:6380/0} or {@code
   * redis-sentinel://one,two,three/mymaster}. A Cluster is found from any of its nodes.
   *
   * @throws IllegalArgumentException if the URI is wrong
   */
  public static Builder builder(String uri) {
    return new Builder(RedisUri.parse(Objects.requireNonNull(uri, "uri")));
  }

  /** The options of a store. Not thread-safe. */
  public static final class Builder {
    private static final Pattern NAMESPACE = Pattern.compile("[\\w.-]+");
    private static final Duration SHORTEST_TIMEOUT = Duration.ofMillis(1);
    private static final Duration LONGEST_TIMEOUT = Duration.ofDays(1);
    private static final Duration TRUST_IDLE = Duration.ofSeconds(10);

    private final RedisUri uri;
    private String namespace = "freshet";
    private Duration timeout = Duration.ofMillis(500);
    private @Nullable SSLContext sslContext;

    private Builder(RedisUri uri) {
      this.uri = uri;
    }

    /** Sets what every key starts with, before a colon. The default is {@code freshet}. */
    public Builder namespace(String namespace) {
      if (!NAMESPACE.matcher(namespace).matches()) {
        throw new IllegalArgumentException(
            "A namespace is made of letters, digits, dots, dashes and underscores");
      }
      this.namespace = namespace;
      return this;
    }

    /** Sets how long to wait for a server that makes no progress. The default is 500 ms. */
    public Builder timeout(Duration timeout) {
      if (timeout.compareTo(SHORTEST_TIMEOUT) < 0 || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
        throw new IllegalArgumentException("The timeout must be from 1 ms to 1 day: " + timeout);
      }
      this.timeout = timeout;
      return this;
    }

    /**
     * Sets the certificates to trust, and any to present. The default is the JVM's context. Host
     * names are verified either way.
     *
     * @throws IllegalStateException if the URI does not ask for TLS
     */
    public Builder sslContext(SSLContext sslContext) {
      if (!uri.tls()) {
        throw new IllegalStateException(
            "An SSLContext needs a URI that asks for TLS, such as rediss://");
      }
      this.sslContext = Objects.requireNonNull(sslContext, "sslContext");
      return this;
    }

    /** Returns a store that connects on first use. */
    public Store build() {
      return open(uri, namespace, timeout, uri.tls() ? socketFactory() : null);
    }

    private static Steps open(
        RedisUri uri, String namespace, Duration timeout, @Nullable SSLSocketFactory tls) {
      Supplier<Steps> another = () -> open(uri, namespace, timeout, tls);
      Threads threads = new Threads();
      Pipelines servers =
          new Pipelines(
              new Access(true, uri.login(), uri.database(), tls, timeout, TRUST_IDLE), threads);
      String primaryName = uri.primaryName();
      if (primaryName == null) {
        return new Steps(
            namespace, new Seeds(uri.hosts(), servers, threads), servers, threads, another);
      }
      Pipelines sentinels =
          new Pipelines(
              new Access(false, uri.sentinelLogin(), 0, tls, timeout, TRUST_IDLE), threads);
      Topology topology = new Sentinels(primaryName, uri.hosts(), sentinels, servers);
      return new Steps(namespace, topology, servers, threads, another);
    }

    private SSLSocketFactory socketFactory() {
      return sslContext == null
          ? (SSLSocketFactory) SSLSocketFactory.getDefault()
          : sslContext.getSocketFactory();
    }
  }
}
