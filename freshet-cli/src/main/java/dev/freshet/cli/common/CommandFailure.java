package dev.freshet.cli.common;

import dev.freshet.error.FreshetException;
import java.sql.SQLException;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;

/** Ends a command with one line and an exit code. */
public final class CommandFailure extends RuntimeException {
  /** The command ran, and its answer is no. */
  public static final int NEGATIVE = 1;

  /** Redis or the database could not be reached, or refused. */
  public static final int UNAVAILABLE = 3;

  private final int exitCode;

  public CommandFailure(int exitCode, String causeAndFix) {
    super(causeAndFix);
    this.exitCode = exitCode;
  }

  /** Prints a failure that a user can cause, and returns its exit code. A bug is thrown again. */
  public static int report(Exception failure, CommandLine command) throws Exception {
    int exitCode;
    if (failure instanceof CommandFailure known) {
      exitCode = known.exitCode;
    } else if (failure instanceof IllegalArgumentException) {
      exitCode = ExitCode.USAGE;
    } else if (failure instanceof FreshetException || failure instanceof SQLException) {
      exitCode = UNAVAILABLE;
    } else {
      throw failure;
    }
    command.getErr().println(Terminal.message(failure));
    return exitCode;
  }
}
