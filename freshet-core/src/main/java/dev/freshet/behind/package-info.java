/** Write-behind's options and backlog, counters, and what a database offers to fence flushers. */
@NullMarked
package dev.freshet.behind;

import org.jspecify.annotations.NullMarked;
