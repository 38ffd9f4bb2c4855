package dev.freshet.cli.ops;

import dev.freshet.cli.common.CommandFailure;
import dev.freshet.cli.common.DatabasePassword;
import dev.freshet.cli.common.Output;
import dev.freshet.cli.common.Terminal;
import dev.freshet.cli.ops.Finding.Level;
import dev.freshet.jdbc.internal.outbox.OutboxTable;
import dev.freshet.spi.Store;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code freshet doctor}. */
@Command(
    name = "doctor",
    header = "Check Redis and the outbox, and say how to fix what is wrong.",
    description =
        "Run it beside the application, with the application's logins. Exits with 1 if a check"
            + " fails.")
public final class DoctorCommand extends StoreCommand {
  private static final int DATABASE_SECONDS = 10;

  record Result(boolean healthy, List<Finding> findings) {}

  @Option(
      names = "--database",
      paramLabel = "JDBC_URL",
      description =
          "The database with the outbox. If the URL has no password, FRESHET_DATABASE_PASSWORD is"
              + " used.")
  private @Nullable String database;

  @Option(
      names = "--outbox-table",
      paramLabel = "TABLE",
      description = "The outbox's table. ${DEFAULT-VALUE} by default.")
  private String outboxTable = OutboxTable.DEFAULT_NAME;

  @Option(names = "--strict", description = "Count a warning as a failure.")
  private boolean strict;

  @Override
  int run(Store store) {
    OutboxTable.requireName(outboxTable);
    List<Finding> findings = new ArrayList<>(RedisChecks.run(store));
    findings.add(
        database == null
            ? Finding.skipped(
                OutboxCheck.CHECK, "no database was given", "Add --database JDBC_URL.")
            : checkOutbox(database));
    Level tooBad = strict ? Level.WARNING : Level.FAILURE;
    boolean healthy = findings.stream().allMatch(finding -> finding.level().compareTo(tooBad) < 0);
    output.print(new Result(healthy, findings), () -> text(findings));
    return healthy ? ExitCode.OK : CommandFailure.NEGATIVE;
  }

  private Finding checkOutbox(String url) {
    var login = new Properties();
    DatabasePassword.missingFrom(url).ifPresent(secret -> login.setProperty("password", secret));
    DriverManager.setLoginTimeout(DATABASE_SECONDS);
    try (Connection connection = DriverManager.getConnection(url, login)) {
      connection.setNetworkTimeout(Runnable::run, DATABASE_SECONDS * 1000);
      return OutboxCheck.run(connection, outboxTable, redis.namespace());
    } catch (SQLException e) {
      return Finding.failure(
          OutboxCheck.CHECK,
          Terminal.withoutLogins(Terminal.message(e)),
          "Give --database as jdbc:postgresql://HOST/NAME?user=USER or jdbc:mariadb://..., with"
              + " the password in FRESHET_DATABASE_PASSWORD.");
    }
  }

  private static List<String> text(List<Finding> findings) {
    List<List<String>> rows = new ArrayList<>();
    for (Finding finding : findings) {
      rows.add(List.of(finding.level().label(), finding.check(), finding.detail()));
      if (finding.fix() != null) {
        rows.add(List.of("", "", "Fix: " + finding.fix()));
      }
    }
    return Output.table(rows);
  }
}
