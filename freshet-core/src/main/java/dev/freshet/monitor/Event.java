package dev.freshet.monitor;

import java.time.Duration;
import java.util.List;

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

  /**
   * The audit found an entry that differs from its row, and has invalidated it. Something changed
   * the row without telling Freshet.
   *
   * @param key as text, the way that {@code freshet inspect} takes it
   * @param age how long ago the entry was stored, so the change is more recent than that
   * @param fields paths such as {@code lines[].price}, sorted; {@code (value)} for a value with no
   *     fields, {@code (inserted)} or {@code (deleted)} for a row that has come or gone
   */
  record StaleEntry(String cache, String key, Duration age, List<String> fields) implements Event {}

  /** A loader threw, on a caller's thread or in the background. */
  record LoadFailed(String cache, Throwable cause) implements Event {}

  /** A queued write was set aside, and reaches the database only if it is replayed. */
  record DeadLetter(String cache, String entry, String reason) implements Event {}

  /** Work that no caller waits for has failed, and will be tried again. */
  record BackgroundFailure(String task, Throwable cause) implements Event {}
}
