/**
 * Runs real nodes against a model database and a store that misbehaves, and checks the promise.
 *
 * <p>A {@code Workload} turns a seed into a {@code Scenario}. A {@code Run} plays it in a {@code
 * World}, whose {@code Hazards} inject faults and whose {@code History} records what happened. The
 * {@code Checker} then judges each read, allowing only for the {@code Limits} of the promise.
 */
@NullMarked
package dev.freshet.testkit.simulator;

import org.jspecify.annotations.NullMarked;
