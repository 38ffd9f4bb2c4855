package dev.freshet.internal.node;

import dev.freshet.monitor.Event;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Hands every event to the listeners, and logs each trouble once. */
public final class Reporter {
  private static final Logger logger = LoggerFactory.getLogger("dev.freshet");
  private static final int MAX_TROUBLES = 1_000;

  private final List<Consumer<? super Event>> listeners;
  private final Set<String> logged = ConcurrentHashMap.newKeySet();

  public Reporter(List<Consumer<? super Event>> listeners) {
    this.listeners = List.copyOf(listeners);
  }

  public void report(Event event) {
    log(event);
    for (Consumer<? super Event> listener : listeners) {
      try {
        listener.accept(event);
      } catch (RuntimeException e) {
        // Not rethrown: the caller may be a write that has already committed.
        warnOnce("A Freshet listener threw", e);
      }
    }
  }

  private void log(Event event) {
    if (event instanceof Event.StoreLost lost) {
      logger.warn(
          "Freshet lost its store, so reads go to the database until it is back: {}",
          lost.cause().getMessage());
    } else if (event instanceof Event.StoreRegained regained) {
      logger.info("Freshet is using its store again, after {} ms", regained.after().toMillis());
    } else if (event instanceof Event.NotCached value && isNew(value.cache() + value.reason())) {
      logger.warn(
          "Cache '{}' returned a value without caching it: {}", value.cache(), value.reason());
    } else if (event instanceof Event.StaleEntry stale && isNew(stale.cache() + stale.fields())) {
      logger.warn(
          "Cache '{}' held a stale entry, {} s old and wrong in {}. Look for a write to those"
              + " fields that does not invalidate it (repeats are not logged)",
          stale.cache(),
          stale.age().toSeconds(),
          stale.fields());
    } else if (event instanceof Event.DeadLetter letter && isNew("dead " + letter.cache())) {
      logger.error(
          "The write to {} is a dead letter, which the database lacks. The backlog of '{}' gives"
              + " the reason and can replay it (more of them are not logged)",
          letter.entry(),
          letter.cache());
    } else if (event instanceof Event.BackgroundFailure failure) {
      warnOnce("Freshet failed to " + failure.task(), failure.cause());
    }
  }

  private void warnOnce(String message, Throwable cause) {
    if (isNew(message + cause.getClass())) {
      logger.warn("{} (repeats are not logged)", message, cause);
    }
  }

  private boolean isNew(String trouble) {
    return logged.size() < MAX_TROUBLES && logged.add(trouble);
  }
}
