package dev.freshet.spring.internal.persistence;

import dev.freshet.internal.transaction.View;
import org.jspecify.annotations.Nullable;

/** The persistence contexts that the calling thread is in. As it stands here, there are none. */
public interface Orm {
  Orm NONE = new Orm() {};

  default boolean isEntity(Class<?> type) {
    return false;
  }

  /** Whether an entity that a method returned now would still be managed afterwards. */
  default boolean outlivesCalls() {
    return false;
  }

  /** When the oldest context that holds anything began, or null if none does. */
  default @Nullable View oldestView() {
    return null;
  }

  /** Whether a loader might see changes that have not been sent to the database. */
  default boolean mayHoldChanges() {
    return false;
  }
}
