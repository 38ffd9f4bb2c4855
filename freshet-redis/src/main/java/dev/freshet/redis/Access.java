package dev.freshet.redis;

import java.time.Duration;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * How to connect to one kind of server: those that hold the data, or the Sentinels.
 *
 * @param tls null for plain TCP
 * @param trustIdle how long a connection may be idle before it is checked ahead of its next batch
 */
record Access(
    boolean holdsData,
    @Nullable Login login,
    int database,
    @Nullable SSLSocketFactory tls,
    Duration timeout,
    Duration trustIdle) {

  /** An ACL user, or with an empty name the default one. */
  record Login(String user, String password) {
    @Override
    public String toString() {
      return user + ":***";
    }
  }
}
