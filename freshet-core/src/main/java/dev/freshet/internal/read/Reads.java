package dev.freshet.internal.read;

import dev.freshet.internal.node.Keys;
import dev.freshet.internal.node.Node;
import dev.freshet.internal.transaction.Transactions;

/** What the readers of all of a node's caches share. */
public final class Reads {
  final Node node;
  final Tokens tokens;
  final LoadGate gate;

  @SuppressWarnings("ThreadLocalUsage") // Each node tracks its own loads.
  private final ThreadLocal<ReadingThread> threads;

  public Reads(Node node, Transactions transactions, int maxOutageLoads, int maxOutageQueue) {
    this.node = node;
    this.tokens = new Tokens(node);
    this.gate = new LoadGate(node, maxOutageLoads, maxOutageQueue);
    this.threads = ThreadLocal.withInitial(() -> new ReadingThread(transactions.caller()));
  }

  ReadingThread thread() {
    return threads.get();
  }

  /** Whether a read from this thread would mean the same on any other. */
  public boolean canChangeThread() {
    return thread().isPlain();
  }

  /** Keeps the value that this thread is loading, if any, from being stored. */
  public void storeNothing() {
    Load load = thread().load;
    if (load != null) {
      load.dependOn(null);
    }
  }

  /** Gives a tag to the value that this thread is loading. */
  public void tagCurrentLoad(String tag) {
    currentLoad("tag").tag(Keys.tag(tag));
  }

  /** Keeps the value that this thread is loading from being stored or shared. */
  public void vetoCurrentLoad() {
    currentLoad("doNotCache").vetoed = true;
  }

  public void vetoAbsenceInCurrentLoad() {
    currentLoad("doNotCache").absenceVetoed = true;
  }

  public boolean isInLoader() {
    return thread().load != null;
  }

  /** Whether the value that this thread is loading has tags or rests on other entries, so far. */
  public boolean currentLoadHasDependencies() {
    Load load = thread().load;
    return load != null && (load.untraceable || !load.read.isEmpty() || !load.tags.isEmpty());
  }

  private Load currentLoad(String call) {
    Load load = thread().load;
    if (load == null) {
      throw new IllegalStateException(
          call + "() was called outside a loader. Call it inside one, on the loader's own thread.");
    }
    return load;
  }
}
