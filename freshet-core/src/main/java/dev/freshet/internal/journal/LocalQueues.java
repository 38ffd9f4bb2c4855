package dev.freshet.internal.journal;

import dev.freshet.error.FreshetException;
import dev.freshet.spi.Queues;
import dev.freshet.spi.StoreException;
import dev.freshet.spi.WriteQueue;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Queues in this process. They start no threads, and read time only from the given clock. */
public final class LocalQueues implements Queues, AutoCloseable {
  private final Journal journal;
  private final LongSupplier nanoClock;
  private final Map<String, LocalQueue> queues = new HashMap<>();
  private @Nullable String whyStopped;

  private LocalQueues(Journal journal, LongSupplier nanoClock) {
    this.journal = journal;
    this.nanoClock = nanoClock;
  }

  /** Queues that end with the process, and say so with these risks. */
  public static LocalQueues inMemory(LongSupplier nanoClock, String... risks) {
    return new LocalQueues(new Journal.InMemory(List.of(risks)), nanoClock);
  }

  /** Queues in a file, with whatever an earlier process left there. */
  public static LocalQueues inDirectory(LongSupplier nanoClock, Path directory) {
    try {
      return new LocalQueues(new FileJournal(directory), nanoClock);
    } catch (NoClassDefFoundError e) {
      throw new FreshetException(
          "A journal is kept by H2's MVStore. Add com.h2database:h2 to the build.", e);
    }
  }

  /** There are no replicas to wait for, and a file is forced to disk anyway. */
  @Override
  public synchronized WriteQueue queue(String name, Confirmation confirmation) {
    if (confirmation.replicas() > 0) {
      throw new IllegalArgumentException(
          "The embedded store has no replicas. Leave out waitForReplicas, or use Redis.");
    }
    return queues.computeIfAbsent(
        name, unused -> new LocalQueue(this, new Ledger(journal.map(name)), nanoClock));
  }

  @Override
  public List<String> queueNames() {
    return step(() -> journal.mapNames().stream().sorted().toList());
  }

  List<String> risks() {
    return journal.risks();
  }

  /** Runs a step atomically and durably. */
  synchronized <T> T step(Supplier<T> step) {
    if (whyStopped == null) {
      try {
        T answer = step.get();
        journal.commit();
        return answer;
      } catch (RuntimeException | Error e) {
        // Memory may now be ahead of the disk, so only a restart can tell what was kept.
        whyStopped = "The journal failed."; // First, since there may be no memory for more words.
        stop("The journal failed: " + e + ". Check its disk, and restart the application.");
      }
    }
    throw new StoreException(StoreException.Kind.UNAVAILABLE, String.valueOf(whyStopped), null);
  }

  private void stop(String why) {
    whyStopped = why;
    journal.close();
  }

  @Override
  public synchronized void close() {
    stop("The journal is closed.");
  }
}
