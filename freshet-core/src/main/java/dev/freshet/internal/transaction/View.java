package dev.freshet.internal.transaction;

/**
 * The moment before which a load's view of the database cannot have begun.
 *
 * @param position the node's position in the log then
 * @param since the node's clock then
 */
public record View(long position, long since) {}
