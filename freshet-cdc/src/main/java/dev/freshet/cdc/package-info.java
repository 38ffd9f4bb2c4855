/**
 * Change data capture: a {@link dev.freshet.cdc.Follower} reads the database's change log, and
 * invalidates what each {@link dev.freshet.cdc.Mapping} derives from the changed rows.
 */
@NullMarked
package dev.freshet.cdc;

import org.jspecify.annotations.NullMarked;
