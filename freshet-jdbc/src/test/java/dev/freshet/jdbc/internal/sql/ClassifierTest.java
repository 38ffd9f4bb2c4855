package dev.freshet.jdbc.internal.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassifierTest {
  private static final ReadOnlyFunctions FUNCTIONS = new ReadOnlyFunctions(List.of("TAX"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          POSTGRESQL | READ   | select p1_0.id, count(*) from product p1_0 where id in (?, ?) and not (x)
          POSTGRESQL | READ   | (SELECT 1) UNION (SELECT 2);
          POSTGRESQL | READ   | WITH t(a) AS MATERIALIZED (SELECT 1) SELECT CAST(a AS money(2)) FROM t
          POSTGRESQL | READ   | SELECT 'update; commit', "delete", $a$ ; insert $a$, $1 -- update
          POSTGRESQL | READ   | /* delete /* nested */ update */ SELECT 'it''s', E'\\'; delete'
          POSTGRESQL | READ   | SELECT billing.Tax(price) FROM product
          POSTGRESQL | READ   | SET LOCAL app.tenant = 'x'
          POSTGRESQL | READ   | SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED
          MARIADB    | READ   | SELECT 'a\\'; delete', `update` # delete
          MARIADB    | READ   | SET GLOBAL autocommit = 0
          MARIADB    | READ   | show tables
          POSTGRESQL | WRITE  | INSERT INTO t VALUES (1) RETURNING id
          POSTGRESQL | WRITE  | WITH gone AS (DELETE FROM t RETURNING *) SELECT * FROM gone
          POSTGRESQL | WRITE  | SELECT * INTO copy FROM t
          POSTGRESQL | WRITE  | SELECT * FROM t FOR UPDATE
          POSTGRESQL | WRITE  | SELECT reprice /* all */ (1)
          POSTGRESQL | WRITE  | SELECT * FROM "Reprice"(1)
          POSTGRESQL | WRITE  | SELECT mine.lower(name) FROM t
          POSTGRESQL | WRITE  | SET TRANSACTION SNAPSHOT '00000003-0000001B-1'
          H2         | WRITE  | SELECT id FROM FINAL TABLE (UPDATE t SET a = 1)
          MARIADB    | WRITE  | SET @id = reprice(1)
          MARIADB    | WRITE  | /*!50000 DELETE FROM t */
          MARIADB    | WRITE  | SELECT 1--reprice(1)
          POSTGRESQL | WRITES | SELECT '\\'; DELETE FROM t
          POSTGRESQL | WRITES | SELECT 1 # 2; DELETE FROM t
          MARIADB    | WRITES | SELECT 1 /* /* */; DELETE FROM t
          POSTGRESQL | OTHER  | {call reprice(?)}
          POSTGRESQL | OTHER  | DO $$ BEGIN COMMIT; END $$
          POSTGRESQL | OTHER  | EXPLAIN ANALYZE EXECUTE plan
          POSTGRESQL | OTHER  | COMMIT PREPARED 'x'
          POSTGRESQL | OTHER  | CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT 1; END
          MARIADB    | OTHER  | CREATE PROCEDURE p() BEGIN START TRANSACTION; ROLLBACK; END
          MARIADB    | OTHER  | BEGIN NOT ATOMIC DELETE FROM t; ROLLBACK; END
          MARIADB    | OTHER  | SET STATEMENT max_statement_time = 1 FOR SELECT 1
          MARIADB    | OTHER  | START SLAVE
          H2         | OTHER  | SET MODE MySQL
          POSTGRESQL | BEGIN    | begin isolation level serializable
          MARIADB    | BEGIN    | START TRANSACTION WITH CONSISTENT SNAPSHOT
          POSTGRESQL | COMMIT   | END
          MARIADB    | COMMIT   | COMMIT WORK AND NO CHAIN
          POSTGRESQL | ROLLBACK | ABORT
          POSTGRESQL | PREPARE  | PREPARE TRANSACTION 'x'
          POSTGRESQL | COMMIT BEGIN        | COMMIT AND CHAIN
          H2         | BEGIN WRITES COMMIT | BEGIN; SELECT 1; DELETE FROM t;; COMMIT;
          POSTGRESQL | SAVEPOINT a         | SAVEPOINT "A"
          POSTGRESQL | ROLLBACK_TO a       | ROLLBACK WORK TO SAVEPOINT A
          MARIADB    | RELEASE a           | RELEASE SAVEPOINT `a`
          MARIADB    | AUTO_COMMIT_OFF     | SET NAMES utf8mb4, @@session.autocommit := 0
          H2         | AUTO_COMMIT_ON      | SET AUTOCOMMIT TRUE
          MARIADB    | DIRTY_READS         | SET SESSION tx_isolation = 'READ-UNCOMMITTED'
          """)
  void tellsWhatTextMayDo(Dialect dialect, String steps, String sql) {
    assertThat(classify(dialect, sql)).isEqualTo(steps);
  }

  @Test
  void findsAWriteInFrontOfAnyText() {
    String[] pieces =
        "'|\"|`|\\|$|$$|/*|*/|/*!|--|#|\n| |;|(|.|e|set|select|autocommit|rollback|begin|to|as"
            .split("\\|", -1);
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String tail =
          random
              .ints(random.nextInt(9), 0, pieces.length)
              .mapToObj(n -> pieces[n])
              .collect(joining());
      for (Dialect dialect : Dialect.values()) {
        assertThat(classify(dialect, "DELETE FROM t;" + tail))
            .as(tail)
            .matches("(WRITE|OTHER)(?s).*");
      }
    }
  }

  private static String classify(Dialect dialect, String sql) {
    return new Classifier(dialect, FUNCTIONS)
        .classify(sql).steps().stream()
            .map(step -> (step.kind() + " " + step.savepoint()).trim())
            .collect(joining(" "));
  }
}
