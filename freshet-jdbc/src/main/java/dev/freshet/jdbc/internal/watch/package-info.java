/** Stands in for JDBC objects and reports their transactions to the protocol. */
@NullMarked
package dev.freshet.jdbc.internal.watch;

import org.jspecify.annotations.NullMarked;
