package dev.freshet.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.error.FreshetException;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A JDBC URL taken apart, since Debezium wants the parts. No message repeats the URL, which may
 * hold a password.
 */
final class Address {
  private static final Pattern URL =
      Pattern.compile(
          "jdbc:(postgresql|mariadb|mysql)://([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?"
              + "/([^/?]+)(?:\\?(.*))?");
  private static final Pattern PARAMETER = Pattern.compile("([^&=]+)=([^&]*)");
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration QUERY_TIMEOUT = Duration.ofSeconds(60);

  final String driver;
  final String host;
  final String port;
  final String database;

  /** The URL's parameters, and the credentials. */
  final Map<String, String> parameters = new LinkedHashMap<>();

  private final String bareUrl;

  Address(String url, Map<String, String> credentials) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "The database's URL must name one host, the primary, and a database on PostgreSQL,"
              + " MariaDB or MySQL, as in jdbc:postgresql://localhost:5432/shop?user=freshet");
    }
    driver = parts.group(1);
    host = parts.group(2);
    port = Objects.toString(parts.group(3), isPostgres() ? "5432" : "3306");
    database = decode(parts.group(4));
    bareUrl = "jdbc:%s://%s:%s/%s".formatted(driver, host, port, parts.group(4));
    PARAMETER
        .matcher(Objects.toString(parts.group(5), ""))
        .results()
        .forEach(parameter -> parameters.put(parameter.group(1), decode(parameter.group(2))));
    parameters.putAll(credentials);
    if (!parameters.containsKey("user")) {
      throw new IllegalArgumentException("The database's URL names no user. Add ?user=NAME to it.");
    }
  }

  boolean isPostgres() {
    return driver.equals("postgresql");
  }

  /** A parameter that names one of a few choices, in lower case. */
  String parameter(String name, String otherwise) {
    return parameters.entrySet().stream()
        .filter(parameter -> parameter.getKey().equalsIgnoreCase(name))
        .map(parameter -> parameter.getValue().toLowerCase(Locale.ROOT))
        .findFirst()
        .orElse(otherwise);
  }

  FreshetException failure(SQLException cause) {
    return new FreshetException(
        "Could not use database %s: %s".formatted(this, cause.getMessage()), cause);
  }

  Sql connect() throws SQLException {
    try {
      DriverManager.getDriver(bareUrl);
    } catch (SQLException e) {
      throw new SetupException("No JDBC driver serves jdbc:%s. Add it to the build.", driver);
    }
    var properties = new Properties();
    long timeout = isPostgres() ? CONNECT_TIMEOUT.toSeconds() : CONNECT_TIMEOUT.toMillis();
    properties.put("connectTimeout", Long.toString(timeout));
    properties.putAll(parameters);
    Connection connection = DriverManager.getConnection(bareUrl, properties);
    connection.setNetworkTimeout(Runnable::run, (int) QUERY_TIMEOUT.toMillis());
    return new Sql(connection);
  }

  /** MariaDB's driver alone takes a URL literally. */
  private String decode(String text) {
    try {
      return driver.equals("mariadb") ? text : URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("The database's URL has a stray %. Write it as %25.");
    }
  }

  @Override
  public String toString() {
    return "%s on %s:%s".formatted(database, host, port);
  }
}
