package dev.freshet.spi;

import dev.freshet.error.FreshetException;
import org.jspecify.annotations.Nullable;

/** A step failed, and may or may not have run. The message never holds a password. */
public final class StoreException extends FreshetException {
  /** What the failure says about trying again. */
  public enum Kind {
    /** It failed quickly and another try may well work: a stale connection, say. */
    TRANSIENT,
    /** The store is down, hung, unreachable or not a primary. */
    UNAVAILABLE,
    /** Only an operator can help: a wrong password, a bad certificate, a missing permission. */
    MISCONFIGURED
  }

  private final Kind kind;

  /** Creates an exception whose message names the cause and, where there is one, the fix. */
  public StoreException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** What the failure says about trying again. */
  public Kind kind() {
    return kind;
  }
}
