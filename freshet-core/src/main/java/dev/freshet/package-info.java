/**
 * A cache in front of a SQL database that never serves a stale read. Start at {@link
 * dev.freshet.Freshet}.
 */
@NullMarked
package dev.freshet;

import org.jspecify.annotations.NullMarked;
