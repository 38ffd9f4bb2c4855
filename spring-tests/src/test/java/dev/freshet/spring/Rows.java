package dev.freshet.spring;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands for a table, and counts its reads. */
class Rows {
  record Item(long id, String name) {}

  final Map<Long, String> names = new ConcurrentHashMap<>();
  final AtomicInteger reads = new AtomicInteger();

  /** Runs between reading a row and returning it. */
  volatile Runnable afterRead = () -> {};

  Item find(long id) {
    reads.incrementAndGet();
    String name = names.get(id);
    afterRead.run();
    return name == null ? null : new Item(id, name);
  }

  Item save(long id, String name) {
    names.put(id, name);
    return new Item(id, name);
  }

  /** Runs the task in the middle of the next read. */
  void duringNextRead(Runnable task) {
    afterRead =
        () -> {
          afterRead = () -> {};
          task.run();
        };
  }
}
