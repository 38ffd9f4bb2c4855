/** Finds entries that a write has bypassed, by loading a sample of them again. */
@NullMarked
package dev.freshet.internal.audit;

import org.jspecify.annotations.NullMarked;
