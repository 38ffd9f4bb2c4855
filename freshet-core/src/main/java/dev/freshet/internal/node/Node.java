package dev.freshet.internal.node;

import dev.freshet.spi.Environment;
import dev.freshet.spi.Store;
import java.time.Duration;

/**
 * The parts that a node's readers and writers share.
 *
 * @param store for questions that need no I/O; steps go through the link
 * @param timeout the longest that a step waits for a silent store
 */
public record Node(
    Environment environment,
    Clock clock,
    Store store,
    Duration timeout,
    Link link,
    LogFollower log,
    WriteWait writeWait,
    Keepalive keepalive,
    Reporter reporter) {

  public static Node assemble(
      Environment environment, Store store, Duration timeout, Duration window, Reporter reporter) {
    var clock = new Clock(environment);
    var link = new Link(store, clock, reporter);
    var log = new LogFollower(link, clock, environment, window, timeout, store.isShared());
    store.carry(log);
    var writeWait = new WriteWait(link, clock, log, store.isShared());
    var keepalive = new Keepalive(link, clock, environment);
    return new Node(environment, clock, store, timeout, link, log, writeWait, keepalive, reporter);
  }

  public void requireOpen() {
    if (link.isClosed()) {
      throw new IllegalStateException(
          "This Freshet is closed. Keep one open for the life of the application.");
    }
  }
}
