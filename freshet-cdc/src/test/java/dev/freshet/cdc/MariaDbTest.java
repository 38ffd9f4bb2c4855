package dev.freshet.cdc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.servers.DatabaseServer;
import dev.freshet.servers.MariaDbServer;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class MariaDbTest extends FollowerContract {
  static final MariaDbServer SERVER = MariaDbServer.start("log-bin=log", "binlog-format=ROW");

  @Override
  DatabaseServer server() {
    return SERVER;
  }

  @Override
  void logOldRows(String table) {
    // The binary log always does.
  }

  @Override
  String binaryType() {
    return "binary(16)";
  }

  @Override
  String binaryLiteral(String hex) {
    return "x'" + hex + "'";
  }

  @Override
  void losePosition() throws SQLException {
    run("FLUSH BINARY LOGS");
    eventually(
        () -> {
          run("FLUSH BINARY LOGS", "PURGE BINARY LOGS TO '" + sql.text("SHOW MASTER STATUS") + "'");
          String saved = sql.text("SELECT log_position FROM freshet_follower");
          assertThat(sql.column("SHOW BINARY LOGS")).noneMatch(saved::startsWith);
        });
  }

  @Override
  void holdCommits() throws SQLException {
    run(
        "SET GLOBAL rpl_semi_sync_master_wait_point = AFTER_SYNC",
        "SET GLOBAL rpl_semi_sync_master_timeout = 120000",
        "SET GLOBAL rpl_semi_sync_master_enabled = ON");
  }

  @Override
  void releaseCommits() throws SQLException {
    run("SET GLOBAL rpl_semi_sync_master_enabled = OFF");
  }

  @Override
  boolean isCommitHeld() throws SQLException {
    return sql.isTrue(
        "SELECT count(*) > 0 FROM information_schema.processlist WHERE state LIKE '%semi-sync ACK%'");
  }

  @Override
  void createReader(String name, String password) throws SQLException {
    run(
        "CREATE USER '%s'@'127.0.0.1' IDENTIFIED BY '%s'".formatted(name, password),
        "GRANT SELECT ON product TO '%s'@'127.0.0.1'".formatted(name));
  }

  @Test
  void cascadesThatTheLogLeavesOutInvalidateTheChildsCache() throws SQLException {
    run(
        "CREATE TABLE shop (id int PRIMARY KEY, name text)",
        "CREATE TABLE category (id int PRIMARY KEY, shop int REFERENCES shop (id) ON DELETE CASCADE)",
        "INSERT INTO shop VALUES (1, 'a'), (2, 'b')",
        "INSERT INTO category VALUES (7, 1), (8, 2), (9, 2)",
        "ALTER TABLE product ADD FOREIGN KEY (category) REFERENCES category (id) ON DELETE CASCADE");
    follow(PRODUCT);
    warm(products, 1L, 2L, 3L);

    run("UPDATE shop SET name = 'c'", "UPDATE product SET name = 'new' WHERE id = 2");
    awaitValue(products, 2L, "new");
    assertCached(products, 3L);

    run("DELETE FROM shop WHERE id = 1");
    awaitValue(products, 1L, null);
  }

  @Test
  void columnsThatMovedWhileNoFollowerRanAreNotMisread() throws SQLException {
    follow(PRODUCT).close();
    warm(products, 1L);

    run(
        "UPDATE product SET name = 'new' WHERE id = 1",
        "ALTER TABLE product ADD COLUMN stock int DEFAULT 5 FIRST");
    follow(PRODUCT);

    assertThat(products.get(1L)).isEqualTo("new");
  }

  @Test
  void tablesWhoseChangesCannotBeReadAreRefusedAndTheirFixesAreNot() throws SQLException {
    run(
        "CREATE TABLE versioned (id int) WITH SYSTEM VERSIONING",
        "CREATE TABLE hashed (id text UNIQUE)",
        "CREATE TABLE packed (id text COMPRESSED)",
        """
        CREATE TABLE mended (id int, body text, PRIMARY KEY (id) USING HASH, UNIQUE (body(20)),
          since timestamp(6) GENERATED ALWAYS AS ROW START,
          till timestamp(6) GENERATED ALWAYS AS ROW END, PERIOD FOR SYSTEM_TIME (since, till))
        PAGE_COMPRESSED=1 WITH SYSTEM VERSIONING
        """);

    assertRefused(builder(url, Mapping.from("versioned").toTag("t")), "ROW START");
    assertRefused(builder(url, Mapping.from("hashed").toTag("t")), "USING HASH");
    assertRefused(builder(url, Mapping.from("packed").toTag("t")), "COMPRESSED column");
    Follower follower = follow(Mapping.from("mended", "id").toKey("product"));
    run("INSERT INTO mended (id) VALUES (1)");
    eventually(() -> assertThat(follower.stats().changes()).isOne());
  }

  @Test
  void aLogWithoutWholeRowsIsRefused() throws SQLException {
    for (String setting : List.of("binlog_format=ROW", "binlog_row_image=FULL")) {
      run("SET GLOBAL " + setting.replace("ROW", "MIXED").replace("FULL", "MINIMAL"));
      try {
        assertRefused(builder(url, PRODUCT), "Put " + setting);
      } finally {
        run("SET GLOBAL " + setting);
      }
    }
  }
}
