/**
 * Records the reads and writes of threads in any number of processes, and finds the stale reads.
 *
 * <p>Each thread appends to a {@link dev.freshet.testkit.history.Journal} of its own, and one
 * {@link dev.freshet.testkit.history.Checker} consumes them all as they grow. The workload must
 * give each write of a row a higher version than the last, never use one twice, and give negative
 * versions to writes that it will roll back. Times are {@link System#nanoTime}, which on Linux is
 * one clock for all processes.
 */
@NullMarked
package dev.freshet.testkit.history;

import org.jspecify.annotations.NullMarked;
