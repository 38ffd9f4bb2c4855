/** The rows that are cached, and the databases that hold them. */
@NullMarked
package dev.freshet.bench.data;

import org.jspecify.annotations.NullMarked;
