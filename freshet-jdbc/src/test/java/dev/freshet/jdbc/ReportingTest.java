package dev.freshet.jdbc;

import static dev.freshet.jdbc.Sql.begin;
import static dev.freshet.jdbc.Sql.price;
import static dev.freshet.jdbc.Sql.run;
import static dev.freshet.jdbc.Sql.setPrice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.freshet.error.WriteRefusedException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLTransactionRollbackException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.postgresql.PGConnection;

/** What the wrapper tells the protocol, for each way that JDBC can be used. */
class ReportingTest {
  private static final String AUTO_COMMITTED = "statement write open COMMITTED";

  @RegisterExtension final Resources resources = new Resources();
  private final RecordingDatabase events = new RecordingDatabase();
  private String url;
  private HikariDataSource pool;

  private DataSource wrap(Engine engine, Consumer<HikariConfig> options) {
    url = engine.newShop();
    pool = resources.add(Sql.pool(url, options));
    return new FreshetDataSource.Builder(events, pool).build();
  }

  private Connection connect(Engine engine) throws SQLException {
    return resources.add(wrap(engine, config -> {}).getConnection());
  }

  /** A transaction that has written, with nothing recorded so far. */
  private Connection writing(Engine engine) throws SQLException {
    Connection connection = resources.add(begin(wrap(engine, config -> {})));
    run(connection, setPrice(1, 11));
    assertThat(events.take()).isEqualTo("in statement write");
    return connection;
  }

  @ParameterizedTest
  @EnumSource
  void underAutoCommitEachWriteIsACommit(Engine engine) throws SQLException {
    Connection connection = connect(engine);
    price(connection, 1);
    assertThat(events.take()).isEqualTo("statement");

    try (PreparedStatement update = connection.prepareStatement(setPrice(1, 11))) {
      update.executeUpdate();
      assertThat(events.take()).isEqualTo(AUTO_COMMITTED);
      update.addBatch();
      update.addBatch();
      assertThat(update.executeBatch()).hasSize(2);
      assertThat(events.take()).isEqualTo(AUTO_COMMITTED);
    }
    run(connection, "SELECT 1; " + setPrice(1, 12));
    assertThat(events.take()).isEqualTo(AUTO_COMMITTED);

    assertThatThrownBy(() -> run(connection, "INSERT INTO product VALUES (1, 1)"));
    assertThat(events.take()).isEqualTo("statement write open ROLLED_BACK");
  }

  @ParameterizedTest
  @EnumSource
  void aBatchThatFailsHalfwayMayHaveCommitted(Engine engine) throws SQLException {
    try (Statement batch = connect(engine).createStatement()) {
      batch.addBatch(setPrice(1, 11));
      batch.addBatch("INSERT INTO product VALUES (1, 1)");
      assertThatThrownBy(batch::executeBatch).isInstanceOf(SQLException.class);
    }
    assertThat(events.take()).isEqualTo(AUTO_COMMITTED);
  }

  @ParameterizedTest
  @EnumSource
  void updatableResultSetsWrite(Engine engine) throws SQLException {
    try (Statement statement =
            connect(engine)
                .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_UPDATABLE);
        ResultSet rows = statement.executeQuery("SELECT id, price FROM product")) {
      events.take();
      rows.next();
      rows.updateInt("price", 11);
      assertThat(events.take()).isEmpty();
      rows.updateRow();
      assertThat(events.take()).isEqualTo(AUTO_COMMITTED);
      rows.deleteRow();
      assertThat(events.take()).isEqualTo(AUTO_COMMITTED);
      rows.moveToInsertRow();
      rows.updateInt("id", 4);
      rows.updateInt("price", 10);
      rows.insertRow();
      assertThat(events.take()).isEqualTo(AUTO_COMMITTED);
    }
  }

  @Test
  void aWriteThatIsStillStreamingHasNotCertainlyCommitted() throws SQLException {
    try (Statement statement = connect(Engine.MARIADB).createStatement()) {
      statement.setFetchSize(1);
      statement.execute(setPrice(1, 11));
      assertThat(events.take()).isEqualTo(AUTO_COMMITTED);
      statement.executeQuery("DELETE FROM product RETURNING id").close();
      assertThat(events.take()).isEqualTo("statement write open UNKNOWN");
    }
  }

  @ParameterizedTest
  @EnumSource
  void followsTheJdbcCalls(Engine engine) throws SQLException {
    Connection connection = writing(engine);
    connection.commit();
    assertThat(events.take()).isEqualTo("open COMMITTED");
    run(connection, setPrice(1, 12));
    connection.rollback();
    assertThat(events.take()).isEqualTo("statement write forget");
    run(connection, setPrice(1, 13));
    connection.setAutoCommit(true);
    assertThat(events.take()).isEqualTo(AUTO_COMMITTED + " out");
    assertThat(price(pool, 1)).isEqualTo(13);
  }

  @ParameterizedTest
  @EnumSource
  void followsTheSameInSqlText(Engine engine) throws SQLException {
    Connection connection = connect(engine);
    run(connection, "BEGIN", setPrice(1, 11), "COMMIT");
    assertThat(events.take()).isEqualTo("in statement " + AUTO_COMMITTED + " out");
    run(connection, "BEGIN", setPrice(1, 12), "ROLLBACK");
    assertThat(events.take()).isEqualTo("in statement statement write forget out");

    run(connection, "BEGIN; " + setPrice(1, 13));
    assertThat(events.take()).contains(" in ").endsWith("write");
    run(connection, setPrice(2, 13) + "; COMMIT");
    assertThat(events.take()).endsWith("COMMITTED out");
    assertThat(price(pool, 1)).isEqualTo(13);
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MARIADB"})
  void followsAutoCommitSetInSqlText(Engine engine) throws SQLException {
    run(connect(engine), "SET autocommit = FALSE", setPrice(1, 11), "SET autocommit = TRUE");
    assertThat(events.take()).isEqualTo("in " + AUTO_COMMITTED + " out");
    assertThat(price(pool, 1)).isEqualTo(11);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aChainedCommitStaysInATransaction(Engine engine) throws SQLException {
    Connection connection = connect(engine);
    run(connection, "BEGIN", setPrice(1, 11), "COMMIT AND CHAIN");
    assertThat(events.take()).endsWith("COMMITTED statement");
    run(connection, setPrice(1, 12), "ROLLBACK");
    assertThat(events.take()).isEqualTo("statement write forget out");
    assertThat(price(pool, 1)).isEqualTo(11);
  }

  @Test
  void aPoolMayHandOutConnectionsWithAutoCommitOff() throws SQLException {
    price(wrap(Engine.H2, config -> config.setAutoCommit(false)), 1);
    assertThat(events.take()).isEqualTo("in statement open COMMITTED close");
  }

  @ParameterizedTest
  @EnumSource
  void savepointsAreFollowedHoweverTheyAreMade(Engine engine) throws SQLException {
    Connection connection = writing(engine);
    Savepoint unnamed = connection.setSavepoint();
    Savepoint named = connection.setSavepoint("TWO");
    run(connection, "SAVEPOINT three", "ROLLBACK TO SAVEPOINT THREE");
    connection.rollback(named);
    connection.rollback(unnamed);
    assertThat(events.take().replace("statement ", ""))
        .isEqualTo("savepoint:1 savepoint:2 savepoint:3 forget:3 forget:2 forget:1");
  }

  @Test
  void releasingASavepointUncoversAnEarlierOneOfItsName() throws SQLException {
    run(writing(Engine.POSTGRESQL), "SAVEPOINT a", "SAVEPOINT a", "RELEASE a", "ROLLBACK TO a");
    assertThat(events.take()).endsWith("forget:1");
  }

  @Test
  void closingWithAWriteOpenHasAnUnknownOutcome() throws SQLException {
    Connection connection = writing(Engine.H2);
    connection.close();
    assertThat(events.take()).startsWith("open").endsWith("UNKNOWN close").doesNotContain("COMM");
    connection.close();
    assertThat(events.take()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void closingAfterBeginDoesNotLeaveTheTransactionToTheNextBorrower(Engine engine)
      throws SQLException {
    DataSource wrapped = wrap(engine, config -> config.setMaximumPoolSize(1));
    run(wrapped, "BEGIN", setPrice(1, 11));
    assertThat(events.take()).endsWith("write forget out close");
    assertThat(price(wrapped, 1)).isEqualTo(10);
  }

  @Test
  void abortDoesNotWaitForAHungStatement() throws Exception {
    Connection connection = writing(Engine.POSTGRESQL);
    Future<Integer> hung = Resources.start(() -> Sql.number(connection, "SELECT pg_sleep(600)"));
    String sleepers =
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
            + " AND datname = current_database()";
    await().until(() -> Sql.number(url, sleepers) == 1);

    connection.abort(Runnable::run);

    assertThatThrownBy(hung::get).hasCauseInstanceOf(SQLException.class);
    assertThat(events.take()).isEqualTo("statement open UNKNOWN close");
  }

  @Test
  void aCommitThatTheServerRejectsIsRolledBack() throws SQLException {
    Connection connection = writing(Engine.POSTGRESQL);
    run(connection, "ALTER TABLE product ADD sku INT UNIQUE DEFERRABLE INITIALLY DEFERRED");
    run(connection, "UPDATE product SET sku = 1");
    assertThatThrownBy(connection::commit).hasMessageContaining("duplicate key");
    assertThat(events.take()).isEqualTo("statement write statement write open ROLLED_BACK");
  }

  @ParameterizedTest
  @EnumSource
  void aRefusedWriteIsRolledBackAndThrown(Engine engine) throws SQLException {
    Connection connection = writing(engine);
    events.refusesWrites = true;
    assertThatThrownBy(connection::commit)
        .isInstanceOf(SQLTransactionRollbackException.class)
        .hasCauseInstanceOf(WriteRefusedException.class);
    assertThat(events.take()).isEqualTo("forget");
    assertThat(price(connection, 1)).isEqualTo(10);

    assertThatThrownBy(
            () -> run(new FreshetDataSource.Builder(events, pool).build(), setPrice(2, 11)))
        .hasCauseInstanceOf(WriteRefusedException.class);
    assertThat(price(pool, 2)).isEqualTo(10);
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MARIADB"})
  void readsOfUncommittedDataCountAsWrites(Engine engine) throws SQLException {
    DataSource wrapped =
        wrap(engine, config -> config.setTransactionIsolation("TRANSACTION_READ_UNCOMMITTED"));
    price(wrapped, 1);
    assertThat(events.take()).isEqualTo(AUTO_COMMITTED + " close");

    Connection connection = resources.add(wrapped.getConnection());
    price(connection, 1);
    assertThat(events.take()).isEqualTo(AUTO_COMMITTED);
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    price(connection, 1);
    assertThat(events.take()).isEqualTo("statement");
  }

  @Test
  void anIsolationLevelSetInSqlTextOutlivesItsBorrower() throws SQLException {
    DataSource wrapped = wrap(Engine.MARIADB, config -> config.setMaximumPoolSize(1));
    run(wrapped, "SET SESSION TRANSACTION ISOLATION LEVEL READ UNCOMMITTED");
    events.take();
    price(wrapped, 1);
    assertThat(events.take()).contains("write");
  }

  @ParameterizedTest
  @EnumSource
  void everyPathLeadsBackToTheWrapper(Engine engine) throws SQLException {
    Connection connection = connect(engine);
    try (Statement statement = connection.createStatement();
        ResultSet tables = connection.getMetaData().getTables(null, null, "none", null)) {
      statement.execute("SELECT 1");
      assertThat(statement.getResultSet()).isSameAs(statement.getResultSet());
      assertThat(statement.getResultSet().getStatement()).isSameAs(statement);
      assertThat(statement.getConnection()).isSameAs(connection);
      assertThat(tables.getStatement()).isNull();
    }
    assertThat(connection.getMetaData().getConnection()).isSameAs(connection);
    assertThat(connection.unwrap(Connection.class)).isSameAs(connection);
  }

  @Test
  void theDriversOwnObjectsCanBeHadAndAreAssumedToWriteAndCommit() throws SQLException {
    DataSource wrapped = wrap(Engine.POSTGRESQL, config -> {});
    assertThat(wrapped.isWrapperFor(HikariDataSource.class)).isTrue();
    assertThat(wrapped.unwrap(HikariDataSource.class)).isSameAs(pool);

    Connection connection = resources.add(begin(wrapped));
    assertThat(connection.isWrapperFor(PGConnection.class)).isTrue();
    assertThat(connection.unwrap(PGConnection.class).getBackendPID()).isPositive();
    connection.rollback();
    assertThat(events.take()).isEqualTo("in " + AUTO_COMMITTED);
  }
}
