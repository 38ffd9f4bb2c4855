/** Runs annotated methods as Freshet's loaders and write actions. */
@NullMarked
package dev.freshet.spring.internal.advice;

import org.jspecify.annotations.NullMarked;
