/** The subcommands that look into a running cache, and mend it. */
@NullMarked
package dev.freshet.cli.ops;

import org.jspecify.annotations.NullMarked;
