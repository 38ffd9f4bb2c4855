/**
 * The soak: starts servers and nodes, breaks them, and checks the history that the nodes record.
 */
@NullMarked
package dev.freshet.soak;

import org.jspecify.annotations.NullMarked;
