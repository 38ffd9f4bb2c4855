package dev.freshet.jdbc.internal.watch;

import dev.freshet.spi.Outbox;
import dev.freshet.spi.Session;
import org.jspecify.annotations.Nullable;

/**
 * The session of a replica's connection. The replica is known to be current only as of the
 * checkout, so the protocol is told of one snapshot that lasts from then until the close, whatever
 * transactions come and go.
 */
final class FixedView implements Session {
  private final Session session;
  private final @Nullable Outbox outbox;

  FixedView(Session session, @Nullable Outbox outbox) {
    this.session = session;
    this.outbox = outbox;
    session.inTransaction(true);
    session.beforeStatement();
  }

  @Override
  public void inTransaction(boolean inTransaction) {}

  @Override
  public void beforeStatement() {
    session.beforeStatement();
  }

  @Override
  public void beforeWrite() {
    session.beforeWrite();
  }

  @Override
  public void sawUncommitted() {
    session.sawUncommitted();
  }

  @Override
  public int savepoint() {
    return 0;
  }

  @Override
  public void rolledBackTo(int savepoint) {}

  @Override
  public Commit beforeCommit(@Nullable Outbox outbox) {
    return outcome -> {};
  }

  @Override
  public void rolledBack() {}

  /** Invalidations made meanwhile are about writes elsewhere, so they must not be forgotten. */
  @Override
  public void close() {
    try {
      session.beforeCommit(outbox).finish(Outcome.COMMITTED);
    } finally {
      session.close();
    }
  }
}
