/** Freshet's statistics as Micrometer meters. */
@NullMarked
package dev.freshet.micrometer;

import org.jspecify.annotations.NullMarked;
