package dev.freshet.internal.transaction;

import dev.freshet.internal.node.Clock;

/**
 * The moment before which a load's view of the database cannot have begun.
 *
 * @param position the node's position in the log then
 * @param since the node's clock then
 */
public record View(long position, long since) {
  /** Too old for anything to be stored from it. */
  public static final View UNKNOWN = new View(0, Clock.LONG_AGO);
}
