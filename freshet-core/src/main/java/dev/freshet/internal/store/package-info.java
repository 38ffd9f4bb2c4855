/** The embedded store. */
@NullMarked
package dev.freshet.internal.store;

import org.jspecify.annotations.NullMarked;
