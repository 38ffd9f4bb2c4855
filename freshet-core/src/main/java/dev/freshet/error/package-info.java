/** The exceptions that Freshet itself throws. */
@NullMarked
package dev.freshet.error;

import org.jspecify.annotations.NullMarked;
