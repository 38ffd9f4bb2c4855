package dev.freshet.jdbc;

import dev.freshet.error.WriteRefusedException;
import dev.freshet.spi.Database;
import dev.freshet.spi.Key;
import dev.freshet.spi.Outbox;
import dev.freshet.spi.Session;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Takes the protocol's place, and writes down what a data source reports. */
final class RecordingDatabase implements Database {
  private final List<String> events = Collections.synchronizedList(new ArrayList<>());
  private final String namespace;

  /** The outbox that the data source set up. */
  Outbox outbox;

  boolean refusesWrites;

  /** Keys to add to the outbox before each commit, as the protocol does when the store is down. */
  List<Key> owed = List.of();

  private long batches;

  /** A database whose store is not shared. */
  RecordingDatabase() {
    this(null);
  }

  RecordingDatabase(String namespace) {
    this.namespace = namespace;
  }

  /** Returns the events since the last call. */
  String take() {
    String taken = String.join(" ", events);
    events.clear();
    return taken;
  }

  @Override
  public Session openSession() {
    return new Recorder();
  }

  @Override
  public String namespace() {
    return namespace;
  }

  @Override
  public boolean isShared() {
    return namespace != null;
  }

  @Override
  public void useOutbox(Outbox outbox, boolean everyWrite) {
    this.outbox = outbox;
  }

  private final class Recorder implements Session {
    private int savepoints;

    @Override
    public void inTransaction(boolean inTransaction) {
      events.add(inTransaction ? "in" : "out");
    }

    @Override
    public void beforeStatement() {
      events.add("statement");
    }

    @Override
    public void beforeWrite() {
      events.add("write");
    }

    @Override
    public void sawUncommitted() {} // Its effect is tested with the real protocol.

    @Override
    public int savepoint() {
      events.add("savepoint:" + ++savepoints);
      return savepoints;
    }

    @Override
    public void rolledBackTo(int savepoint) {
      events.add("forget:" + savepoint);
    }

    @Override
    public Commit beforeCommit(Outbox joined) {
      try {
        if (joined != null && !owed.isEmpty()) {
          joined.add(++batches, owed, Duration.ZERO);
        }
      } catch (SQLException e) {
        throw new WriteRefusedException(e.getMessage());
      }
      if (refusesWrites) {
        throw new WriteRefusedException("The store is down");
      }
      events.add("open");
      return outcome -> events.add(outcome.name());
    }

    @Override
    public void rolledBack() {
      events.add("forget");
    }

    @Override
    public void close() {
      events.add("close");
    }
  }
}
