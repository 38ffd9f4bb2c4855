/** Write-through: the database first, and then a warm cache. */
@NullMarked
package dev.freshet.internal.through;

import org.jspecify.annotations.NullMarked;
