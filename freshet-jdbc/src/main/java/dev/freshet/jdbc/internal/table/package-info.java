/** What the helpers for one table share: names, columns and transactions. */
@NullMarked
package dev.freshet.jdbc.internal.table;

import org.jspecify.annotations.NullMarked;
