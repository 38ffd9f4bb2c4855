/** Turns keys, cache names and tags into unambiguous text. */
@NullMarked
package dev.freshet.internal.key;

import org.jspecify.annotations.NullMarked;
