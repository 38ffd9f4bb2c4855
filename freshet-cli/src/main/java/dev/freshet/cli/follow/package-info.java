/** The {@code follow} subcommand: change data capture as a process of its own. */
@NullMarked
package dev.freshet.cli.follow;

import org.jspecify.annotations.NullMarked;
