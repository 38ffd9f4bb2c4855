/** Each cache under test, set up as its documentation advises for speed. */
@NullMarked
package dev.freshet.bench.contender;

import org.jspecify.annotations.NullMarked;
