/** Finds a replica that has replayed everything the primary has committed. */
@NullMarked
package dev.freshet.jdbc.internal.replica;

import org.jspecify.annotations.NullMarked;
