package dev.freshet.monitor;

import java.time.Duration;

/**
 * Something that an operator may want to know. Listeners run on the thread where it happened, so
 * they should be quick. Later releases may add kinds.
 */
public sealed interface Event {
  /** The node stopped using the store, and reads go to their loaders. */
  record StoreLost(Throwable cause) implements Event {}

  /** The node has delivered all that it owed, and uses the store again. */
  record StoreRegained(Duration after) implements Event {}

  /** A write went ahead although the store could not be told, and its keys are owed. */
  record WriteDegraded(int keys) implements Event {}

  /** A loaded value was returned but not cached, for a reason that will not pass by itself. */
  record NotCached(String cache, String key, String reason) implements Event {}

  /** A loader threw, on a caller's thread or in the background. */
  record LoadFailed(String cache, Throwable cause) implements Event {}

  /** Work that no caller waits for has failed, and will be tried again. */
  record BackgroundFailure(String task, Throwable cause) implements Event {}
}
