/** {@code freshet races}: explores the well-known policies, and prints what it found. */
@NullMarked
package dev.freshet.cli.races;

import org.jspecify.annotations.NullMarked;
