/** A small shop, cached once by hand and once with Freshet. Start at {@link Tour}. */
@NullMarked
package dev.freshet.demo;

import org.jspecify.annotations.NullMarked;
