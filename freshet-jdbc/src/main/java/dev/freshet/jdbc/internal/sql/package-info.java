/** Reads SQL text for what it may do, and runs the little that Freshet sends itself. */
@NullMarked
package dev.freshet.jdbc.internal.sql;

import org.jspecify.annotations.NullMarked;
