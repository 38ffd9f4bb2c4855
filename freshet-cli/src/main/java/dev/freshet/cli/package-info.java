/** The {@code freshet} command. Each subcommand has a package of its own. */
@NullMarked
package dev.freshet.cli;

import org.jspecify.annotations.NullMarked;
