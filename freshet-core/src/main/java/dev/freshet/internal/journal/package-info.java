/** The embedded store's queues, in memory and in a file. */
@NullMarked
package dev.freshet.internal.journal;

import org.jspecify.annotations.NullMarked;
