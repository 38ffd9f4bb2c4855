/** Spring's caches, on top of Freshet's. */
@NullMarked
package dev.freshet.spring.internal.cache;

import org.jspecify.annotations.NullMarked;
