package dev.freshet.monitor;

import java.time.Duration;

/**
 * What one node has done since it started, across its caches.
 *
 * @param storeInUse whether reads use the cache now, rather than going to their loaders
 * @param outages how often the node has lost the store
 * @param syncs reads of the log
 * @param writes writes and invalidations; a transaction counts once, whatever its keys
 * @param degradedWrites writes that could not tell the store
 * @param writeWait time that writers spent waiting for other nodes to notice
 * @param owedKeys keys that this node has yet to deliver to the store
 * @param outboxDelivered outbox rows, its own or others', that this node has delivered
 * @param outboxLag how long ago this node last emptied the outbox, or zero if it has none
 */
public record NodeStats(
    boolean storeInUse,
    long outages,
    long syncs,
    long writes,
    long degradedWrites,
    Duration writeWait,
    int owedKeys,
    long outboxDelivered,
    Duration outboxLag) {}
