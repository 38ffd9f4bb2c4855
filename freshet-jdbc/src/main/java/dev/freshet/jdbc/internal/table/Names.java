package dev.freshet.jdbc.internal.table;

import static java.util.stream.Collectors.joining;

import dev.freshet.jdbc.internal.sql.Dialect;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;

/** Puts the names of tables and columns into SQL. */
public final class Names {
  private static final Pattern PLAIN =
      Pattern.compile("([A-Za-z_]\\w{0,62}\\.)?[A-Za-z_]\\w{0,62}");

  private Names() {}

  /** Quotes a name, so that it may be a keyword, in the case that it would have had unquoted. */
  public static String quote(Dialect dialect, String name) {
    if (!PLAIN.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "A table's or column's name must be name or schema.name, each of up to 63 ASCII letters,"
              + " digits and underscores and not starting with a digit.");
    }
    return Arrays.stream(name.split("\\.", -1))
        .map(
            part ->
                switch (dialect) {
                  case MARIADB, MYSQL -> '`' + part + '`';
                  case POSTGRESQL -> '"' + part.toLowerCase(Locale.ROOT) + '"';
                  default -> '"' + part.toUpperCase(Locale.ROOT) + '"';
                })
        .collect(joining("."));
  }

  /** {@code categoryId} becomes {@code category_id}. */
  static String snakeCase(String camelCase) {
    return camelCase.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
  }
}
