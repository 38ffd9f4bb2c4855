/** What Freshet adds to Spring's cache annotations. */
@NullMarked
package dev.freshet.spring;

import org.jspecify.annotations.NullMarked;
