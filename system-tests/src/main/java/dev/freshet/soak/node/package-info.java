/**
 * The application that each of the soak's JVMs runs. {@link dev.freshet.soak.node.Policy} lists its
 * parts.
 */
@NullMarked
package dev.freshet.soak.node;

import org.jspecify.annotations.NullMarked;
