package dev.freshet.testkit.schedule;

import dev.freshet.spi.Key;
import dev.freshet.spi.Store;
import java.util.List;
import java.util.function.Function;

/** The way from a node to a store, on which a step can be recorded, held up or lost. */
public interface Route {
  /**
   * One atomic step on its way.
   *
   * @param name that of the method of {@link Store}
   * @param keys none for a sync
   * @param action runs it, and gives the answer, or the keys if the method has none
   */
  record Step<T>(String name, List<Key> keys, Function<Store, T> action) {}

  /** Has the step run, or throws a {@link dev.freshet.spi.StoreException}. */
  <T> T send(Step<T> step);
}
