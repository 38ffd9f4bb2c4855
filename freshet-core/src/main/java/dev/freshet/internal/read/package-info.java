/** Reads. Start at {@link dev.freshet.internal.read.Reader}. */
@NullMarked
package dev.freshet.internal.read;

import org.jspecify.annotations.NullMarked;
