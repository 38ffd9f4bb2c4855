package dev.freshet.internal.read;

import dev.freshet.internal.transaction.Caller;
import org.jspecify.annotations.Nullable;

/** What a read has to know about the thread that it runs on. */
final class ReadingThread {
  final Caller caller;

  /** The innermost loader that the thread is inside. */
  @Nullable Load load;

  /** Whether the thread is waiting for someone else's load. Read by those who wait for its own. */
  volatile boolean waiting;

  ReadingThread(Caller caller) {
    this.caller = caller;
  }

  /** Whether a hit is all there is to a read: it is no loader's input, and hides no own write. */
  boolean takesPlainHits() {
    return load == null && (caller.isPlain() || !caller.hasWritten());
  }

  /** In no loader, transaction or write action. */
  boolean isPlain() {
    return load == null && caller.isPlain();
  }
}
