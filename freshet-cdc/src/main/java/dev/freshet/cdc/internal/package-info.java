/** Public only because Debezium loads these classes by name. */
@NullMarked
package dev.freshet.cdc.internal;

import org.jspecify.annotations.NullMarked;
