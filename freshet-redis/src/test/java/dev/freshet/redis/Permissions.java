package dev.freshet.redis;

import dev.freshet.servers.RedisServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** ACL users with the rules that the manual gives, read from the manual. */
final class Permissions {
  static final String LOGIN = "app:s3cret";

  private Permissions() {}

  /** The rules in the rows of the manual's table that start with these words. */
  static List<String> documented(String... rows) {
    try {
      String page = Files.readString(Path.of("../docs/redis.md"));
      List<String> rules = new ArrayList<>();
      for (String row : rows) {
        int from = page.indexOf('`', page.indexOf("\n| " + row)) + 1;
        String cell = page.substring(from, page.indexOf('`', from));
        rules.addAll(List.of(cell.replace("\\", "").replace("freshet:", "shop*:").split(" ")));
      }
      return rules;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static void grant(RedisServer server, List<String> rules) {
    List<String> command = new ArrayList<>(List.of("ACL SETUSER app reset on >s3cret".split(" ")));
    command.addAll(rules);
    server.command(command.toArray(String[]::new));
  }

  static String asUser(String uri) {
    return uri.replace("://", "://" + LOGIN + "@");
  }
}
