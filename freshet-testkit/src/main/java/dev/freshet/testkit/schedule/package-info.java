/**
 * Runs blocking code one task at a time, on virtual time, in an order that can be searched and
 * replayed. It checks nothing itself.
 *
 * <p>A {@link dev.freshet.testkit.schedule.Scheduler} runs the tasks, and asks {@link
 * dev.freshet.testkit.schedule.Choices} about everything that could go more than one way. A {@link
 * dev.freshet.testkit.schedule.SimulatedEnvironment} and a {@link
 * dev.freshet.testkit.schedule.SharedStore} put real nodes under it:
 *
 * <pre>{@code
 * var search = new ExhaustiveChoices(2, 1);
 * do {
 *   Scheduler.run(search, scheduler -> {
 *     var store = new SharedStore(scheduler);
 *     Host host = scheduler.newHost("A");
 *     Freshet node = Freshet.builder()
 *         .environment(new SimulatedEnvironment(host))
 *         .store(store.connect())
 *         .build();
 *     Task reader = host.start("reader", () -> read(node));
 *     Task writer = host.start("writer", () -> write(node));
 *     scheduler.join(reader, writer);
 *     return outcome();
 *   });
 * } while (search.next());
 * }</pre>
 */
@NullMarked
package dev.freshet.testkit.schedule;

import org.jspecify.annotations.NullMarked;
