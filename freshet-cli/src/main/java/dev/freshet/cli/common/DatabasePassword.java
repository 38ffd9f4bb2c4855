package dev.freshet.cli.common;

import java.util.Optional;
import java.util.regex.Pattern;

/** Keeps a database's password off the command line, where other users can read it. */
public final class DatabasePassword {
  private static final Pattern IN_URL = Pattern.compile("[?&]password=");

  private DatabasePassword() {}

  /** FRESHET_DATABASE_PASSWORD, unless the URL has a password of its own. */
  public static Optional<String> missingFrom(String jdbcUrl) {
    return Optional.ofNullable(System.getenv("FRESHET_DATABASE_PASSWORD"))
        .filter(password -> !IN_URL.matcher(jdbcUrl).find());
  }
}
