/** Writes: Open, Close and the wait, and the delivery of what an outage left owed. */
@NullMarked
package dev.freshet.internal.write;

import org.jspecify.annotations.NullMarked;
