/** Statistics and events, for any metrics or logging system. */
@NullMarked
package dev.freshet.monitor;

import org.jspecify.annotations.NullMarked;
