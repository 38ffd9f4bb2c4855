package dev.freshet.internal.write;

import dev.freshet.spi.Outbox;

/** An outbox as one write reaches it, usually through the connection that is committing. */
public final class OutboxPort {
  final OutboxRelay relay;
  final Outbox via;
  final boolean everyWrite;

  OutboxPort(OutboxRelay relay, Outbox via, boolean everyWrite) {
    this.relay = relay;
    this.via = via;
    this.everyWrite = everyWrite;
  }

  /** The same outbox, reached through another connection. */
  public OutboxPort through(Outbox connection) {
    return new OutboxPort(relay, connection, everyWrite);
  }
}
