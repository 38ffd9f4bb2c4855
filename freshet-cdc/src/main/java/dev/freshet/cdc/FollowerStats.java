package dev.freshet.cdc;

import java.time.Duration;
import java.util.Optional;

/**
 * What a follower is doing, and has done so far.
 *
 * @param lag how long its last beat, a write of its own once a second, took to come back through
 *     the change log and the store; or the age of a beat that is still out, if that is longer. Zero
 *     while it stands by.
 * @param retainedBytes the WAL that its slot keeps on a PostgreSQL server; zero on other databases
 * @param changes the changes to mapped tables that it has delivered
 * @param widenings how often it invalidated whole caches or all tags, in place of single keys
 * @param problem why it is {@link Follower.State#RETRYING}, with the fix if there is one
 */
public record FollowerStats(
    Follower.State state,
    Duration lag,
    long retainedBytes,
    long changes,
    long widenings,
    Optional<String> problem) {}
