package dev.freshet.demo;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The command line. No error repeats an argument, since it may hold a password. */
record Options(@Nullable String redis, String database) {
  static final String USAGE = "Usage: scripts/demo [--redis URI] [--database JDBC_URL]";

  static Options parse(String... arguments) {
    Map<String, String> given = new HashMap<>();
    for (int i = 0; i < arguments.length; i += 2) {
      String option = arguments[i];
      if (!option.equals("--redis") && !option.equals("--database")) {
        throw new DemoException("Argument " + (i + 1) + " is not an option. " + USAGE);
      }
      if (i + 1 == arguments.length || arguments[i + 1].startsWith("--")) {
        throw new DemoException(option + " needs a value. " + USAGE);
      }
      if (given.put(option, arguments[i + 1]) != null) {
        throw new DemoException(option + " is given twice. " + USAGE);
      }
    }
    return new Options(given.get("--redis"), given.getOrDefault("--database", "jdbc:h2:mem:shop"));
  }
}
