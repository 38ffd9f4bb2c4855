package dev.freshet.jdbc;

import dev.freshet.behind.CounterTable;
import dev.freshet.behind.Fence;
import dev.freshet.jdbc.internal.table.Cells;
import dev.freshet.jdbc.internal.table.Names;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;

/**
 * A counter's totals in one integer column, of a table of their own or of the rows that they count.
 * A key with no row gets one. Thread-safe.
 */
public final class CounterColumn<K> implements CounterTable<K> {
  private final Borrower borrower;
  private final FenceTable fences;
  private final String select;
  private final String update;
  private final String insert;

  private CounterColumn(DataSource source, String tableName, String keyName, String countName) {
    this.borrower = new Borrower(source);
    this.fences = new FenceTable(borrower);
    String table = Names.quote(borrower.dialect, tableName);
    String key = Names.quote(borrower.dialect, keyName);
    String count = Names.quote(borrower.dialect, countName);
    borrower.check("SELECT %s, %s FROM %s".formatted(key, count, table));
    fences.create();
    this.select =
        "SELECT (SELECT %s FROM %s WHERE %s = ?), (SELECT batch FROM %s WHERE queue = ?)"
            .formatted(count, table, key, FenceTable.NAME);
    this.update =
        "UPDATE %1$s SET %2$s = COALESCE(%2$s, 0) + ? WHERE %3$s = ?".formatted(table, count, key);
    this.insert = "INSERT INTO %s (%s, %s) VALUES (?, ?)".formatted(table, count, key);
  }

  /**
   * Describes the column, and creates the {@link FenceTable} if it is missing.
   *
   * @throws dev.freshet.error.FreshetException if the table, or one of the columns, is not there
   */
  public static <K> CounterColumn<K> of(
      DataSource source, String table, String keyColumn, String countColumn) {
    return new CounterColumn<>(source, table, keyColumn, countColumn);
  }

  @Override
  public long lastBatch(String queue) throws SQLException {
    return fences.lastBatch(queue);
  }

  @Override
  public Total read(String queue, K key) throws SQLException {
    return borrower.read(
        connection -> {
          try (PreparedStatement query = connection.prepareStatement(select)) {
            Cells.bind(query, 1, key);
            query.setString(2, queue);
            try (ResultSet row = query.executeQuery()) {
              row.next();
              return new Total(row.getLong(1), row.getLong(2));
            }
          }
        });
  }

  @Override
  public boolean add(Fence fence, Map<K, Long> deltas) throws SQLException {
    List<Map.Entry<K, Long>> changes =
        deltas.entrySet().stream().filter(delta -> delta.getValue() != 0).toList();
    // No upsert: that fails on an existing row whose other columns have no defaults.
    return fences.pass(fence, connection -> run(connection, insert, missing(connection, changes)));
  }

  /** Adds to the rows that exist, and returns the other deltas. */
  private List<Map.Entry<K, Long>> missing(Connection connection, List<Map.Entry<K, Long>> deltas)
      throws SQLException {
    int[] counts = run(connection, update, deltas);
    List<Map.Entry<K, Long>> missing = new ArrayList<>();
    for (int i = 0; i < counts.length; i++) {
      if (counts[i] == Statement.SUCCESS_NO_INFO) {
        throw new SQLException(
            "The driver does not say which rows a batch updated. Turn off its useBulkStmts.",
            "0A000");
      } else if (counts[i] == 0) {
        missing.add(deltas.get(i));
      }
    }
    return missing;
  }

  private int[] run(Connection connection, String sql, List<Map.Entry<K, Long>> deltas)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (Map.Entry<K, Long> delta : deltas) {
        statement.setLong(1, delta.getValue());
        Cells.bind(statement, 2, delta.getKey());
        statement.addBatch();
      }
      return statement.executeBatch();
    }
  }
}
