/** What the subcommands share: their connections, their output and their ways to fail. */
@NullMarked
package dev.freshet.cli.common;

import org.jspecify.annotations.NullMarked;
