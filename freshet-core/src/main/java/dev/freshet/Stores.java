package dev.freshet;

import dev.freshet.spi.Store;
import dev.freshet.spi.StoreProvider;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;

/** Finds a store by its URI's scheme. No message repeats the URI, which may hold a password. */
final class Stores {
  static final String EMBEDDED = "embedded:";

  private static final String EXAMPLE = "Give one such as redis://localhost:6379, or embedded:";

  private Stores() {}

  static Store open(String text, String namespace, Duration timeout) {
    URI uri = parse(text);
    String scheme = uri.getScheme().toLowerCase(Locale.ROOT);
    Set<String> known = new TreeSet<>(Set.of("embedded"));
    for (StoreProvider provider :
        ServiceLoader.load(StoreProvider.class, Stores.class.getClassLoader())) {
      if (provider.schemes().contains(scheme)) {
        return provider.open(uri, namespace, timeout);
      }
      known.addAll(provider.schemes());
    }
    String fix =
        known.contains("redis")
            ? EXAMPLE
            : "For Redis, add dev.freshet:freshet-redis to the build.";
    throw new IllegalArgumentException(
        "No store serves the scheme '%s'; the schemes here are %s. %s"
            .formatted(scheme, known, fix));
  }

  private static URI parse(String text) {
    URI uri;
    try {
      uri = new URI(text);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(
          "The store's URI is malformed: %s at index %d. Percent-encode any special characters in"
                  .formatted(e.getReason(), e.getIndex())
              + " its password. "
              + EXAMPLE);
    }
    if (uri.getScheme() == null || uri.isOpaque()) {
      throw new IllegalArgumentException("The store's URI has no scheme://. " + EXAMPLE);
    }
    return uri;
  }
}
