package dev.freshet.soak;

import dev.freshet.servers.RedisServer;

/** Reads a server's INFO. */
public final class Info {
  private Info() {}

  /** The value of a field that is a whole number. */
  public static long number(RedisServer server, String field) {
    return server
        .command("INFO")
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.substring(field.length() + 1)))
        .findFirst()
        .orElseThrow();
  }
}
