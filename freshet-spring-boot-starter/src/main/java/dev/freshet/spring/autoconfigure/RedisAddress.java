package dev.freshet.spring.autoconfigure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Method;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * Where the application's Redis is, in Boot's terms. Boot's own classes for this are optional, and
 * have other names in each major version, so they are read as properties.
 *
 * @param nodes {@code host:port} of the server, or of Cluster nodes or Sentinels
 * @param primary what the Sentinels call the primary, or null if the nodes are not Sentinels
 */
record RedisAddress(
    List<String> nodes,
    int database,
    Login login,
    @Nullable String primary,
    Login sentinelLogin,
    boolean tls,
    @Nullable SslBundle bundle) {

  static final String PREFIX = "spring.data.redis";
  private static final int DEFAULT_PORT = 6379;

  record Login(@Nullable String user, @Nullable String password) {
    static final Login NONE = new Login(null, null);

    /** Empty if there is no password. */
    String encoded() {
      return StringUtils.hasLength(password)
          ? encode(requireNonNullElse(user, "")) + ":" + encode(requireNonNull(password))
          : "";
    }

    @Override
    public String toString() {
      return user + ":***";
    }
  }

  /** Whether any property says where Redis is or how to reach it. */
  static boolean isSet(Binder binder) {
    return Stream.of(
                "url",
                "host",
                "port",
                "database",
                "password",
                "sentinel.master",
                "ssl.enabled",
                "ssl.bundle")
            .anyMatch(name -> text(binder, name) != null)
        || !list(binder, "cluster.nodes").isEmpty()
        || !list(binder, "masterreplica.nodes").isEmpty();
  }

  static RedisAddress fromProperties(Binder binder, Supplier<SslBundles> bundles) {
    if (!list(binder, "masterreplica.nodes").isEmpty()) {
      throw noKnownPrimary();
    }
    String bundleName = text(binder, "ssl.bundle");
    boolean tls = binder.bind(PREFIX + ".ssl.enabled", Boolean.class).orElse(bundleName != null);
    SslBundle bundle = tls && bundleName != null ? bundles.get().getBundle(bundleName) : null;
    int database = binder.bind(PREFIX + ".database", Integer.class).orElse(0);
    var login = new Login(text(binder, "username"), text(binder, "password"));
    String server =
        node(
            requireNonNullElse(text(binder, "host"), "localhost"),
            binder.bind(PREFIX + ".port", Integer.class).orElse(DEFAULT_PORT));
    String urlText = text(binder, "url");
    if (urlText != null) {
      URI url = parse(urlText);
      tls |= url.getScheme().equals("rediss");
      server = node(url.getHost(), url.getPort() < 0 ? DEFAULT_PORT : url.getPort());
      database = url.getPath().length() > 1 ? Integer.parseInt(url.getPath().substring(1)) : 0;
      String[] parts = requireNonNullElse(url.getUserInfo(), "").split(":", 2);
      login = new Login(parts.length > 1 ? parts[0] : null, parts[parts.length - 1]);
    }
    String primary = text(binder, "sentinel.master");
    List<String> cluster = list(binder, "cluster.nodes");
    if (primary != null) {
      var sentinelLogin =
          new Login(text(binder, "sentinel.username"), text(binder, "sentinel.password"));
      return new RedisAddress(
          list(binder, "sentinel.nodes"), database, login, primary, sentinelLogin, tls, bundle);
    }
    return cluster.isEmpty()
        ? new RedisAddress(List.of(server), database, login, null, Login.NONE, tls, bundle)
        : new RedisAddress(cluster, 0, login, null, Login.NONE, tls, bundle);
  }

  /** The error repeats nothing of the URL, which may hold a password. */
  private static URI parse(String text) {
    var wrong =
        new IllegalArgumentException(
            PREFIX
                + ".url must look like redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss for TLS,"
                + " with any special characters in the password percent-encoded.");
    try {
      URI url = new URI(text);
      if (url.getHost() == null
          || !List.of("redis", "rediss").contains(String.valueOf(url.getScheme()))
          || !url.getPath().matches("(/\\d{0,9})?")) {
        throw wrong;
      }
      return url;
    } catch (URISyntaxException e) {
      throw wrong;
    }
  }

  /**
   * Reads a {@code RedisConnectionDetails} of Boot 3, or a {@code DataRedisConnectionDetails} of
   * Boot 4.
   */
  static RedisAddress fromDetails(Object details) {
    if (part(details, "getMasterReplica") != null) {
      throw noKnownPrimary();
    }
    Object sentinel = part(details, "getSentinel");
    Object cluster = part(details, "getCluster");
    Object topology =
        sentinel != null
            ? sentinel
            : cluster != null ? cluster : requireNonNull(part(details, "getStandalone"));
    List<String> nodes =
        part(topology, "getNodes") instanceof List<?> listed
            ? listed.stream().map(node -> node(part(node, "host"), part(node, "port"))).toList()
            : List.of(node(part(topology, "getHost"), part(topology, "getPort")));
    SslBundle bundle =
        part(topology, "getSslBundle") instanceof SslBundle own
            ? own
            : (SslBundle) part(details, "getSslBundle");
    return new RedisAddress(
        nodes,
        part(topology, "getDatabase") instanceof Integer database ? database : 0,
        login(details),
        (String) part(topology, "getMaster"),
        sentinel == null ? Login.NONE : login(sentinel),
        bundle != null,
        bundle);
  }

  private static Login login(Object owner) {
    return new Login((String) part(owner, "getUsername"), (String) part(owner, "getPassword"));
  }

  private static @Nullable Object part(Object owner, String getter) {
    Method method = ClassUtils.getMethodIfAvailable(owner.getClass(), getter);
    if (method == null) {
      return null;
    }
    ReflectionUtils.makeAccessible(method);
    return ReflectionUtils.invokeMethod(method, owner);
  }

  private static IllegalStateException noKnownPrimary() {
    return new IllegalStateException(
        "The Redis settings list a primary and its replicas, and Freshet uses the primary alone. Name it in freshet.store.");
  }

  private static String node(@Nullable Object host, @Nullable Object port) {
    String name = String.valueOf(host);
    return (name.contains(":") && !name.startsWith("[") ? "[" + name + "]" : name) + ":" + port;
  }

  private static @Nullable String text(Binder binder, String name) {
    String value = binder.bind(PREFIX + "." + name, String.class).orElse("");
    return value.isEmpty() ? null : value;
  }

  private static List<String> list(Binder binder, String name) {
    return binder.bind(PREFIX + "." + name, Bindable.listOf(String.class)).orElse(List.of());
  }

  private static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Holds the passwords, so it is not for messages. */
  String uri() {
    String scheme = (tls ? "rediss" : "redis") + (primary == null ? "" : "-sentinel");
    return scheme
        + "://"
        + (login.encoded().isEmpty() ? "" : login.encoded() + "@")
        + String.join(",", nodes)
        + (primary == null ? "" : "/" + encode(primary))
        + "/"
        + database
        + (sentinelLogin.encoded().isEmpty() ? "" : "?sentinelLogin=" + sentinelLogin.encoded());
  }
}
