package dev.freshet.jdbc.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableSet;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The names that may stand before a bracket in a query that changes no data. */
public final class ReadOnlyFunctions {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");
  private static final Set<String> BUILT_IN = readBuiltIn();
  private static final int MAX_REPORTED = 100;

  private final Set<String> declared;
  private final Set<String> reported = ConcurrentHashMap.newKeySet();

  /** The built-in names, and those that the application vouches for. */
  public ReadOnlyFunctions(Collection<String> declared) {
    this.declared =
        declared.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(toUnmodifiableSet());
  }

  /** A name that follows a schema's is not the built-in one, however it is spelled. */
  boolean contains(String name, boolean qualified) {
    if ((!qualified && BUILT_IN.contains(name)) || declared.contains(name)) {
      return true;
    }
    if (reported.size() < MAX_REPORTED && reported.add(name)) {
      logger.info(
          "Queries that call {}() count as writes, so a transaction that runs one bypasses the"
              + " cache. If it changes"
              + " no data, name it in FreshetDataSource.Builder.readOnlyFunctions.",
          name.replaceAll("\\p{C}", "?"));
    }
    return false;
  }

  private static Set<String> readBuiltIn() {
    try (InputStream names = ReadOnlyFunctions.class.getResourceAsStream("read-only-names.txt")) {
      return new String(requireNonNull(names).readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .flatMap(line -> Arrays.stream(line.split(" ")))
          .collect(toUnmodifiableSet());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
