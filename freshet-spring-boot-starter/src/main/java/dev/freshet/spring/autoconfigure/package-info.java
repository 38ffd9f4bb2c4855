/** Sets Freshet up from an application's settings and beans. */
@NullMarked
package dev.freshet.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
