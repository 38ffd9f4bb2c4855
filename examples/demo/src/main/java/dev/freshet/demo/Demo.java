package dev.freshet.demo;

import dev.freshet.Freshet;
import dev.freshet.error.FreshetException;
import dev.freshet.jdbc.FreshetDataSource;
import java.io.PrintStream;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.logging.LogManager;
import javax.sql.DataSource;
import redis.clients.jedis.exceptions.JedisException;

/** Sets the shop up, runs the {@link Tour}, and removes what it made. */
public final class Demo {
  private Demo() {}

  public static void main(String[] arguments) throws InterruptedException {
    LogManager.getLogManager().reset(); // PostgreSQL's driver logs a bad URL, password included.
    System.exit(run(System.out, System.err, arguments));
  }

  /** Returns the exit status. */
  static int run(PrintStream out, PrintStream err, String... arguments)
      throws InterruptedException {
    if (List.of(arguments).contains("--help") || List.of(arguments).contains("-h")) {
      out.println(Options.USAGE);
      return 0;
    }
    try {
      return tour(Options.parse(arguments), out) ? 0 : 1;
    } catch (DemoException | FreshetException | IllegalArgumentException e) {
      err.println(firstLine(e));
    } catch (SQLException | JedisException | ExecutionException e) {
      err.println("A server failed the demo: " + firstLine(e));
    } catch (TimeoutException e) {
      err.println("A server stopped answering during the demo.");
    }
    return 2;
  }

  private static boolean tour(Options options, PrintStream out)
      throws SQLException, InterruptedException, ExecutionException, TimeoutException {
    String name = "freshet_demo_" + HexFormat.of().toHexDigits(new SecureRandom().nextLong());
    String uri = options.redis();
    try (var redis = uri == null ? null : ScratchRedis.open(uri, name);
        var database = new ScratchDatabase(options.database(), name);
        var freshet =
            Freshet.builder().store(uri == null ? "embedded:" : uri).namespace(name).build()) {
      DataSource source =
          FreshetDataSource.builder(freshet, database.pool())
              .outboxTable(database.outboxTable)
              .build();
      Products products = Products.create(source, database.productTable);
      out.printf(
          "A shop on %s and %s.%n", database.product, uri == null ? "the embedded store" : "Redis");
      Shop byHand = new CacheAsideShop(redis == null ? new MapCache() : redis, products);
      return new Tour(products, out).run(byHand, new FreshetShop(freshet, products));
    }
  }

  private static String firstLine(Exception failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }
}
