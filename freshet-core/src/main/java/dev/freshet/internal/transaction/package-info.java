/** What a thread's open transactions mean for its reads and invalidations. */
@NullMarked
package dev.freshet.internal.transaction;

import org.jspecify.annotations.NullMarked;
