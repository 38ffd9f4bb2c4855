package dev.freshet.jdbc.internal.replica;

import dev.freshet.jdbc.internal.sql.Answer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MariaDB's GTID position: the last transaction in each replication domain. */
record MariaDbPosition(Map<String, Gtid> domains) implements Position {
  private static final Pattern GTID = Pattern.compile("(\\d+)-(\\d+)-(\\d+)");

  record Gtid(String server, long sequence) {
    boolean isAtOrPast(Gtid other) {
      return sequence >= other.sequence;
    }

    boolean continues(Gtid other) {
      return isAtOrPast(other) && server.equals(other.server);
    }
  }

  // A commit is in the binary log before it is visible.
  static MariaDbPosition read(Connection primary) throws SQLException {
    List<String> row = Answer.to("SELECT @@gtid_binlog_pos, @@log_bin", primary);
    if (!row.get(1).equals("1")) {
      throw new SQLException("The primary has no binary log. Start it with log_bin");
    }
    return parse(row.get(0));
  }

  static MariaDbPosition parse(String text) {
    Map<String, Gtid> domains = new HashMap<>();
    for (Matcher gtid = GTID.matcher(text); gtid.find(); ) {
      domains.put(gtid.group(1), new Gtid(gtid.group(2), Long.parseLong(gtid.group(3))));
    }
    return new MariaDbPosition(domains);
  }

  /**
   * MariaDB has no name for a cluster, and a stranger's sequence numbers can be anything. So a
   * replica that is past this position is believed only if the primary has come that far too.
   */
  @Override
  public boolean isReachedBy(Connection replica, PrimaryPosition primary) throws SQLException {
    MariaDbPosition replayed = parse(Answer.to("SELECT @@gtid_slave_pos", replica).get(0));
    if (domains.isEmpty() || !replayed.matches(this, Gtid::isAtOrPast)) {
      return false;
    }
    replayed.domains.keySet().retainAll(domains.keySet());
    if (replayed.equals(this)
        || (primary.read() instanceof MariaDbPosition later
            && later.matches(replayed, Gtid::continues))) {
      return true;
    }
    throw new SQLException("It has replayed transactions that did not come from the primary");
  }

  /** Whether each of the other's domains has a last transaction here that passes the test. */
  private boolean matches(MariaDbPosition other, BiPredicate<Gtid, Gtid> test) {
    return other.domains.entrySet().stream()
        .allMatch(
            theirs -> {
              Gtid ours = domains.get(theirs.getKey());
              return ours != null && test.test(ours, theirs.getValue());
            });
  }
}
