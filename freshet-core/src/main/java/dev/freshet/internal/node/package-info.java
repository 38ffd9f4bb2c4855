/** What all caches of one node share: the clock, the link to the store, and the log. */
@NullMarked
package dev.freshet.internal.node;

import org.jspecify.annotations.NullMarked;
