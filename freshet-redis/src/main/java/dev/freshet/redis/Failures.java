package dev.freshet.redis;

import static dev.freshet.spi.StoreException.Kind.MISCONFIGURED;
import static dev.freshet.spi.StoreException.Kind.TRANSIENT;
import static dev.freshet.spi.StoreException.Kind.UNAVAILABLE;

import dev.freshet.spi.StoreException;
import java.io.EOFException;
import java.net.SocketException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.exceptions.JedisDataException;

/** Says what each thing that can go wrong means for trying again, and how to fix it. */
final class Failures {
  private static final Pattern BAD_LOGIN = Pattern.compile("^(NOAUTH|WRONGPASS|ERR AUTH)");
  private static final Pattern FORBIDDEN =
      Pattern.compile("NOPERM|ACL failure|user executing the script|(?i:unknown (redis )?command)");
  private static final Pattern BAD_TARGET =
      Pattern.compile("^(DENIED|MOVED|ASK|CROSSSLOT|ERR DB index|ERR SELECT|ERR No such master)");

  private Failures() {}

  static StoreException unavailable(String message) {
    return new StoreException(UNAVAILABLE, message, null);
  }

  static StoreException misconfigured(String message) {
    return new StoreException(MISCONFIGURED, message, null);
  }

  static StoreException passing(String message) {
    return new StoreException(TRANSIENT, message, null);
  }

  static StoreException timedOut(HostAndPort server, Duration timeout) {
    return unavailable(at(server) + " made no progress for " + timeout.toMillis() + " ms");
  }

  static StoreException lost(HostAndPort server, Throwable cause) {
    return new StoreException(
        TRANSIENT, "Lost the connection to " + at(server) + ": " + rootOf(cause), cause);
  }

  static StoreException cannotConnect(HostAndPort server, Throwable cause) {
    Throwable root = rootOf(cause);
    boolean wasCut = root instanceof SocketException || root instanceof EOFException;
    for (Throwable link = cause; link != null && !wasCut; link = link.getCause()) {
      if (link instanceof SSLException) {
        String fix =
            "The server's certificate must be trusted and name this host. RedisStore.builder"
                + " takes an SSLContext with other trusted or client certificates.";
        String message = "TLS with " + at(server) + " failed: " + link.getMessage() + ". " + fix;
        return new StoreException(MISCONFIGURED, message, cause);
      }
    }
    return new StoreException(UNAVAILABLE, "Cannot connect to " + at(server) + ": " + root, cause);
  }

  /** For an error reply. It is not kept as the cause, because it may repeat a password. */
  static StoreException refused(HostAndPort server, JedisDataException error) {
    String reason = String.valueOf(error.getMessage()).replaceFirst("(?s), with args.*", "");
    String message = at(server) + " answered \"" + reason + "\"";
    if (BAD_LOGIN.matcher(reason).find()) {
      return misconfigured(message + ". Check the user and password in the URI.");
    }
    if (FORBIDDEN.matcher(reason).find()) {
      return misconfigured(message + ". Allow the commands and keys listed in docs/redis.md.");
    }
    if (BAD_TARGET.matcher(reason).find()) {
      return misconfigured(message + ". Check that the URI fits the server.");
    }
    return unavailable(message);
  }

  /** Waits through interrupts. */
  static <T> T await(CompletableFuture<T> future) {
    try {
      return future.join();
    } catch (CompletionException e) {
      throw anew(unwrap(e));
    }
  }

  /** A copy of a failure that many steps share, with the stack of this one. */
  static StoreException anew(StoreException shared) {
    return new StoreException(
        shared.kind(), String.valueOf(shared.getMessage()), shared.getCause());
  }

  /** The failure that a future ended with. */
  static StoreException unwrap(Throwable thrown) {
    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    return cause instanceof StoreException failure
        ? failure
        : new StoreException(UNAVAILABLE, "Cannot make sense of Redis's answer: " + cause, cause);
  }

  static String at(HostAndPort server) {
    return "Redis at " + server;
  }

  private static Throwable rootOf(Throwable thrown) {
    Throwable cause = thrown.getCause();
    return cause == null ? thrown : rootOf(cause);
  }
}
