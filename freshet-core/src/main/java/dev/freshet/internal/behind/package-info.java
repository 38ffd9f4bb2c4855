/** Write-behind and counters: a durable queue first, and the database later. */
@NullMarked
package dev.freshet.internal.behind;

import org.jspecify.annotations.NullMarked;
