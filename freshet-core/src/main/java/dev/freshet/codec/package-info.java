/** How an application names a generic value type, or encodes values in a way of its own. */
@NullMarked
package dev.freshet.codec;

import org.jspecify.annotations.NullMarked;
