package dev.freshet.cli;

import dev.freshet.cli.common.CommandFailure;
import dev.freshet.cli.common.Terminal;
import dev.freshet.cli.follow.FollowCommand;
import dev.freshet.cli.ops.CachesCommand;
import dev.freshet.cli.ops.DoctorCommand;
import dev.freshet.cli.ops.InspectCommand;
import dev.freshet.cli.ops.InvalidateCommand;
import dev.freshet.cli.ops.QueueCommand;
import dev.freshet.cli.ops.WatchCommand;
import dev.freshet.cli.races.RacesCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** The root command, which only dispatches. */
@Command(
    name = "freshet",
    description = "Tools for Freshet, the cache that never serves a stale read.",
    subcommands = {
      FollowCommand.class,
      DoctorCommand.class,
      CachesCommand.class,
      InspectCommand.class,
      WatchCommand.class,
      InvalidateCommand.class,
      QueueCommand.class,
      RacesCommand.class
    },
    synopsisSubcommandLabel = "COMMAND",
    mixinStandardHelpOptions = true,
    versionProvider = FreshetCommand.Version.class,
    scope = ScopeType.INHERIT)
public final class FreshetCommand {
  private FreshetCommand() {}

  public static void main(String[] arguments) {
    System.exit(commandLine().execute(arguments));
  }

  static CommandLine commandLine() {
    return new CommandLine(new FreshetCommand())
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler((e, command, parsed) -> CommandFailure.report(e, command))
        .setParameterExceptionHandler((mistake, arguments) -> report(mistake));
  }

  /** One line, rather than the whole usage. It may quote an argument, which must stay text. */
  private static int report(ParameterException mistake) {
    CommandLine command = mistake.getCommandLine();
    String problem = Terminal.withoutLogins(Terminal.message(mistake));
    String name = command.getCommandSpec().qualifiedName();
    command.getErr().printf("%s. See '%s --help'.%n", problem, name);
    return ExitCode.USAGE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "freshet " + FreshetCommand.class.getPackage().getImplementationVersion()
      };
    }
  }
}
