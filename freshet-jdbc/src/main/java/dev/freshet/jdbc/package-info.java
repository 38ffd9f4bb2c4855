/** Data sources that tie the cache to JDBC transactions and to read replicas. */
@NullMarked
package dev.freshet.jdbc;

import org.jspecify.annotations.NullMarked;
