/** Keeps owed keys in a table of the application's database. */
@NullMarked
package dev.freshet.jdbc.internal.outbox;

import org.jspecify.annotations.NullMarked;
