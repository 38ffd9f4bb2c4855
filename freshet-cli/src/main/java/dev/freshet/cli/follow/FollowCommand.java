package dev.freshet.cli.follow;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.freshet.Freshet;
import dev.freshet.cdc.Follower;
import dev.freshet.cdc.FollowerBuilder;
import dev.freshet.cdc.FollowerStats;
import dev.freshet.cli.common.CommandFailure;
import dev.freshet.cli.common.DatabasePassword;
import dev.freshet.cli.common.Output;
import dev.freshet.cli.common.RedisOptions;
import dev.freshet.internal.node.Keys;
import dev.freshet.spi.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code freshet follow}. */
@Command(
    name = "follow",
    sortOptions = false,
    description = "Invalidates what a database's change log makes stale, until it is stopped.")
public final class FollowCommand implements Callable<Integer> {
  @Mixin private RedisOptions redis = new RedisOptions();

  @Option(
      names = "--database",
      paramLabel = "JDBC_URL",
      required = true,
      description =
          "The primary, with ?user=NAME. If the URL has no password, FRESHET_DATABASE_PASSWORD is"
              + " used.")
  private String database = "";

  @Option(
      names = "--map",
      paramLabel = "TABLE.COLUMN=CACHE",
      description =
          "The column is a key of the cache. TABLE.A+B is a key of several parts, and TABLE.* the"
              + " whole cache. Repeatable.")
  private List<String> keys = new ArrayList<>();

  @Option(
      names = "--tag",
      paramLabel = "TABLE.COLUMN=PREFIX",
      description =
          "The prefix and the column's value make a tag. With TABLE.* the prefix is the whole tag."
              + " Repeatable.")
  private List<String> tags = new ArrayList<>();

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "Followers with one name stand in for each other. By default the namespace.")
  private @Nullable String name;

  @Option(
      names = "--report",
      paramLabel = "SECONDS",
      description = "How often to print the lag and the WAL held (default: ${DEFAULT-VALUE}).")
  private int reportSeconds = 60;

  @Option(
      names = "--remove",
      description = "Remove a retired follower's slot, publication and position, and end.")
  private boolean remove;

  @Option(names = "--verbose", description = "Log what Freshet and Debezium are doing.")
  private boolean verbose;

  @Mixin private Output output = new Output();

  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Status(
      String state,
      long lagMillis,
      long retainedBytes,
      long changes,
      long widenings,
      @Nullable String problem) {}

  FollowCommand() {}

  @Override
  public Integer call() throws InterruptedException {
    if (!verbose) {
      quietenLibraries();
    }
    String chosen = Objects.requireNonNullElse(name, redis.namespace());
    FollowerBuilder builder = Follower.of(database).name(chosen);
    DatabasePassword.missingFrom(database).ifPresent(builder::password);
    if (remove) {
      remove(builder, chosen);
    } else {
      follow(builder);
    }
    return ExitCode.OK;
  }

  private void remove(FollowerBuilder builder, String follower) {
    if (!builder.remove()) {
      throw new CommandFailure(
          CommandFailure.NEGATIVE,
          "The database has no follower named '%s'. Give its --name.".formatted(follower));
    }
    output.print(Map.of("removed", follower), () -> List.of("removed follower " + follower));
  }

  private void follow(FollowerBuilder builder) throws InterruptedException {
    if (keys.isEmpty() && tags.isEmpty()) {
      throw new IllegalArgumentException("Say what to follow, as in --map product.id=product.");
    } else if (reportSeconds < 1) {
      throw new IllegalArgumentException("--report takes at least 1 second.");
    }
    keys.forEach(text -> builder.map(Mappings.toCache(text)));
    tags.forEach(text -> builder.map(Mappings.toTag(text)));
    // A node would start with no Redis, and a wrong address would look like an outage.
    try (Store store = redis.store()) {
      store.fetch(List.of(Keys.ALL_TAGS));
    }
    // There is no shutdown hook, as the follower is made to lose nothing however it ends.
    try (Freshet freshet = redis.node().build();
        Follower follower = builder.listener(this::print).start(freshet)) {
      while (true) {
        TimeUnit.SECONDS.sleep(reportSeconds);
        print(follower.stats());
      }
    }
  }

  private void print(FollowerStats stats) {
    if (stats.state() == Follower.State.CLOSED) {
      return;
    }
    var status =
        new Status(
            stats.state().name().toLowerCase(Locale.ROOT).replace('_', ' '),
            stats.lag().toMillis(),
            stats.retainedBytes(),
            stats.changes(),
            stats.widenings(),
            stats.problem().orElse(null));
    output.print(status, () -> List.of(line(status)));
  }

  private static String line(Status status) {
    return String.format(
        Locale.ROOT,
        "%s: lag %,d ms, %schanges %,d, widenings %,d%s",
        status.state(),
        status.lagMillis(),
        status.retainedBytes() == 0
            ? ""
            : String.format(
                Locale.ROOT, "WAL held %,d kB, ", (status.retainedBytes() + 999) / 1000),
        status.changes(),
        status.widenings(),
        status.problem() == null ? "" : ". " + status.problem());
  }

  /** Whatever holds the follower up reaches its own status line. */
  private static void quietenLibraries() {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
    System.setProperty("org.slf4j.simpleLogger.log.dev.freshet.cdc", "warn");
    LogManager.getLogManager().reset();
  }
}
