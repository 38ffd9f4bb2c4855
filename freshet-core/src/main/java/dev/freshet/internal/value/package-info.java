/** Turns values into bytes and back, and proves that nothing was lost on the way. */
@NullMarked
package dev.freshet.internal.value;

import org.jspecify.annotations.NullMarked;
