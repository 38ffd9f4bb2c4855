package dev.freshet.cdc;

import dev.freshet.Freshet;
import dev.freshet.error.FreshetException;
import dev.freshet.spi.Key;
import dev.freshet.spi.StoreException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Carries batches of changes to the store, on the engine's thread. */
final class Relay implements Engine.Sink {
  /** A followed table was redefined, so what was read of it may have been misread. */
  static final class Redefined extends FreshetException {
    Redefined() {
      super("A followed table was redefined.");
    }
  }

  private static final long LONGEST_PAUSE_MILLIS = 50;

  private final Freshet freshet;
  private final ChangeLog log;

  private final Table bookmarks;
  private final Progress progress;
  private final Translator translator;

  /** Spares the many batches of one large transaction a query each. */
  private String lastVisible = "";

  private volatile @Nullable Beat awaited;
  private volatile boolean closed;
  private volatile boolean busy;
  private volatile long idleSince = System.nanoTime();

  private record Beat(Long number, CompletableFuture<Void> returned) {}

  /**
   * @param log on a connection that nothing else uses
   */
  Relay(Freshet freshet, ChangeLog log, Plan plan, Table bookmarks, Progress progress) {
    this.freshet = freshet;
    this.log = log;

    this.bookmarks = bookmarks;
    this.progress = progress;
    this.translator = new Translator(plan, progress);
  }

  /** The future completes once this beat, and so every commit before it, has been delivered. */
  CompletableFuture<Void> expect(long number) {
    var beat = new Beat(number, new CompletableFuture<>());
    awaited = beat;
    return beat.returned();
  }

  /** How long it is since there was anything to do. */
  Duration idleTime() {
    return busy ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - idleSince);
  }

  @Override
  public void accept(List<Change> changes) throws SQLException, InterruptedException {
    if (changes.isEmpty()) {
      return;
    }
    progress.started.complete(null);
    busy = true;
    try {
      awaitVisible(changes);
      if (changes.stream().anyMatch(translator::redefines)) {
        throw new Redefined();
      }
      deliver(translator.keysOf(changes));
      progress.changes.add(changes.stream().filter(translator::isMapped).count());
      Beat beat = awaited;
      if (beat != null
          && !beat.returned().isDone()
          && changes.stream().anyMatch(change -> is(beat, change))) {
        progress.beatReturned();
        beat.returned().complete(null);
      }
    } finally {
      idleSince = System.nanoTime();
      busy = false;
    }
  }

  /** The log may be ahead of what queries see, and until then a reader could store the old row. */
  private void awaitVisible(List<Change> changes) throws SQLException, InterruptedException {
    String last = changes.get(changes.size() - 1).transaction();
    if (last.isEmpty() || !last.equals(lastVisible)) {
      for (int tries = 0; !log.areVisible(changes); tries++) {
        pause(tries);
      }
      lastVisible = last;
    }
  }

  private boolean is(Beat beat, Change change) {
    return change.kind == Change.Kind.UPDATE
        && change.table().equals(bookmarks)
        && beat.number().equals(change.after(Bookmark.BEAT));
  }

  private void deliver(Set<Key> keys) throws InterruptedException {
    for (int tries = 0; ; tries++) {
      try {
        freshet.deliver(keys);
        return;
      } catch (StoreException e) {
        if (tries == 0) {
          progress.retrying(e);
        }
        pause(tries);
      }
    }
  }

  private void pause(int tries) throws InterruptedException {
    if (closed) {
      throw new InterruptedException();
    }
    Thread.sleep(Math.min(tries + 1L, LONGEST_PAUSE_MILLIS));
  }

  /** Makes a batch that is waiting give up. */
  void close() {
    closed = true;
  }
}
