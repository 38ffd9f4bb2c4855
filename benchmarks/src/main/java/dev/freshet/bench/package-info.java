/** The benchmark command. To add a scenario, start at {@code Scenarios}. */
@NullMarked
package dev.freshet.bench;

import org.jspecify.annotations.NullMarked;
