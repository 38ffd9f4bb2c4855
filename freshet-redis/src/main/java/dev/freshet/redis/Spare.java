package dev.freshet.redis;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A second set of connections to the same servers, for commands that block. Made on demand. */
final class Spare {
  private final Supplier<Steps> opener;
  private @Nullable Steps opened;
  private boolean closed;

  Spare(Supplier<Steps> opener) {
    this.opener = opener;
  }

  synchronized Steps get() {
    if (closed) {
      throw new IllegalStateException("The store is closed.");
    }
    if (opened == null) {
      opened = opener.get();
    }
    return opened;
  }

  synchronized void close() {
    closed = true;
    if (opened != null) {
      opened.close();
    }
  }
}
