package dev.freshet.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.redis.Access.Login;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;

/**
 * What a URI says. No error repeats any part of it, since a password with an unescaped character
 * can end up in any part.
 *
 * @param primaryName what the Sentinels call the primary, or null if the hosts are not Sentinels
 */
record RedisUri(
    boolean tls,
    List<HostAndPort> hosts,
    @Nullable Login login,
    int database,
    @Nullable String primaryName,
    @Nullable Login sentinelLogin) {

  static final Set<String> SCHEMES =
      Set.of(
          "redis",
          "rediss",
          "valkey",
          "valkeys",
          "redis-sentinel",
          "rediss-sentinel",
          "valkey-sentinel",
          "valkeys-sentinel");

  private static final int REDIS_PORT = 6379;
  private static final int SENTINEL_PORT = 26379;
  private static final int LAST_PORT = 65535;

  private static final Pattern TLS_SCHEME = Pattern.compile("(redis|valkey)s(-sentinel)?");
  private static final Pattern HOST =
      Pattern.compile("(?:\\[(?<ipv6>[^\\]]+)]|(?<name>[\\w.-]+))(?::(?<port>\\d{1,5}))?");
  private static final Pattern PATH = Pattern.compile("(?:/(?<database>\\d{1,9})?)?");
  private static final Pattern SENTINEL_PATH = Pattern.compile("/(?<name>[^/]+)" + PATH);
  private static final String SENTINEL_LOGIN = "sentinelLogin=";

  static RedisUri parse(String uri) {
    try {
      return parse(new URI(uri));
    } catch (URISyntaxException e) {
      throw wrong("is malformed (" + e.getReason() + ")");
    }
  }

  static RedisUri parse(URI uri) {
    String scheme = Objects.requireNonNullElse(uri.getScheme(), "").toLowerCase(Locale.ROOT);
    if (!SCHEMES.contains(scheme)) {
      throw wrong("has an unknown scheme");
    }
    // With several hosts java.net.URI does not split the authority.
    String authority = uri.getRawAuthority();
    if (authority == null) {
      throw wrong("names no host");
    }
    boolean viaSentinels = scheme.endsWith("-sentinel");
    Matcher path = (viaSentinels ? SENTINEL_PATH : PATH).matcher(uri.getRawPath());
    if (!path.matches()) {
      throw wrong(viaSentinels ? "needs the primary's name as its path" : "has a wrong database");
    }
    String query = uri.getRawQuery();
    if (uri.getRawFragment() != null
        || (query != null && !(viaSentinels && query.matches(SENTINEL_LOGIN + "[^&]+")))) {
      throw wrong("has an unknown option");
    }
    int at = authority.lastIndexOf('@');
    return new RedisUri(
        TLS_SCHEME.matcher(scheme).matches(),
        Arrays.stream(authority.substring(at + 1).split(",", -1))
            .map(host -> host(host, viaSentinels ? SENTINEL_PORT : REDIS_PORT))
            .distinct()
            .toList(),
        at <= 0 ? null : login(authority.substring(0, at)),
        Integer.parseInt(Objects.requireNonNullElse(path.group("database"), "0")),
        viaSentinels ? decode(path.group("name")) : null,
        query == null ? null : login(query.substring(SENTINEL_LOGIN.length())));
  }

  private static HostAndPort host(String text, int defaultPort) {
    Matcher host = HOST.matcher(text);
    if (!host.matches()) {
      throw wrong("has a wrong host or port");
    }
    int port = host.group("port") == null ? defaultPort : Integer.parseInt(host.group("port"));
    if (port == 0 || port > LAST_PORT) {
      throw wrong("has a port outside 1 to " + LAST_PORT);
    }
    return new HostAndPort(
        Objects.requireNonNullElse(host.group("ipv6"), host.group("name")), port);
  }

  /** Without a colon it is all password, as in redis-cli. */
  private static Login login(String text) {
    int colon = text.indexOf(':');
    return new Login(
        decode(text.substring(0, Math.max(0, colon))), decode(text.substring(colon + 1)));
  }

  private static String decode(String text) {
    // Only in a form does a plus stand for a space.
    return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
  }

  private static IllegalArgumentException wrong(String problem) {
    return new IllegalArgumentException(
        "The Redis URI "
            + problem
            + ". Write redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE] or"
            + " redis-sentinel://[USER:PASSWORD@]HOST[:PORT],.../NAME[/DATABASE], with rediss for"
            + " TLS, and percent-encode any of / ? # @ % in a password.");
  }
}
