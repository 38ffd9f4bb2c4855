package dev.freshet.spi;

import java.net.URI;
import java.time.Duration;
import java.util.Set;

/** Opens the stores of some URI schemes. Found through {@link java.util.ServiceLoader}. */
public interface StoreProvider {
  /** The schemes that it serves, in lower case. */
  Set<String> schemes();

  /**
   * Returns a store that connects on first use, so that an application can start while it is down.
   *
   * @param namespace letters, digits, dots, dashes and underscores
   * @param timeout the longest that a step may wait for a server that makes no progress
   * @throws IllegalArgumentException if the URI is wrong; the message leaves out its password
   */
  Store open(URI uri, String namespace, Duration timeout);
}
