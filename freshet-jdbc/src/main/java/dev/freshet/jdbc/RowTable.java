package dev.freshet.jdbc;

import dev.freshet.Writer;
import dev.freshet.behind.Fence;
import dev.freshet.behind.FencedWriter;
import dev.freshet.jdbc.internal.table.Cells;
import dev.freshet.jdbc.internal.table.Names;
import dev.freshet.jdbc.internal.table.RecordColumns;
import dev.freshet.jdbc.internal.table.Upsert;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows are records: a loader, a bulk loader, and a writer for both write-through and
 * write-behind, where it is fenced. A component {@code categoryId} is the column {@code
 * category_id}. On a {@link FreshetDataSource} it joins the calling thread's transaction; otherwise
 * each call commits by itself. Thread-safe.
 */
public final class RowTable<K, V extends Record> implements Writer<K, V>, FencedWriter<K, V> {
  private static final int KEYS_PER_QUERY = 1_000;

  private final Borrower borrower;
  private final FenceTable fences;
  private final Class<K> keyType;
  private final RecordColumns<V> columns;
  private final int keyIndex;

  /** The components to write: all but the key's, if the record has that. */
  private final List<Integer> written;

  private final String select;
  private final String upsert;
  private final String delete;

  private RowTable(
      DataSource source, String tableName, String keyName, Class<K> keyType, Class<V> rowType) {
    this.borrower = new Borrower(source);
    this.fences = new FenceTable(borrower);
    this.keyType = keyType;
    this.columns = new RecordColumns<>(rowType);
    String table = Names.quote(borrower.dialect, tableName);
    String key = Names.quote(borrower.dialect, keyName);
    List<String> all = columns.names().stream().map(n -> Names.quote(borrower.dialect, n)).toList();
    this.keyIndex = all.size() + 1;
    this.written =
        IntStream.range(0, all.size())
            .filter(i -> !all.get(i).equalsIgnoreCase(key))
            .boxed()
            .toList();
    String everything = "SELECT %s, %s FROM %s".formatted(String.join(", ", all), key, table);
    borrower.check(everything);
    this.select = everything + " WHERE " + key;
    this.upsert = Upsert.sql(borrower.dialect, table, key, written.stream().map(all::get).toList());
    this.delete = "DELETE FROM %s WHERE %s = ?".formatted(table, key);
  }

  /**
   * Describes a table that has a single key column, which the record may have or leave out.
   *
   * @throws dev.freshet.error.FreshetException if the table, or one of the columns, is not there
   */
  public static <K, V extends Record> RowTable<K, V> of(
      DataSource source, String table, String keyColumn, Class<K> keyType, Class<V> rowType) {
    return new RowTable<>(source, table, keyColumn, keyType, rowType);
  }

  /** The key's row, or null. */
  public @Nullable V load(K key) throws SQLException {
    return borrower.read(connection -> load(key, connection)).orElse(null);
  }

  private Optional<V> load(K key, Connection connection) throws SQLException {
    try (PreparedStatement query = connection.prepareStatement(select + " = ?")) {
      Cells.bind(query, 1, key);
      try (ResultSet row = query.executeQuery()) {
        return row.next() ? Optional.of(columns.read(row)) : Optional.empty();
      }
    }
  }

  /** The rows of those keys that have one, each under its key as the table spells it. */
  public Map<K, V> loadAll(Collection<? extends K> keys) throws SQLException {
    List<K> all = List.copyOf(keys);
    return borrower.read(
        connection -> {
          Map<K, V> rows = new HashMap<>();
          for (int from = 0; from < all.size(); from += KEYS_PER_QUERY) {
            int to = Math.min(from + KEYS_PER_QUERY, all.size());
            loadInto(rows, all.subList(from, to), connection);
          }
          return rows;
        });
  }

  @SuppressWarnings("unchecked") // Cells returns the type that it is asked for.
  private void loadInto(Map<K, V> rows, List<K> keys, Connection connection) throws SQLException {
    String marks = String.join(", ", Collections.nCopies(keys.size(), "?"));
    try (PreparedStatement query = connection.prepareStatement(select + " IN (" + marks + ")")) {
      for (int i = 0; i < keys.size(); i++) {
        Cells.bind(query, i + 1, keys.get(i));
      }
      try (ResultSet row = query.executeQuery()) {
        while (row.next()) {
          rows.put((K) Cells.read(row, keyIndex, keyType), columns.read(row));
        }
      }
    }
  }

  @Override
  public void put(K key, V value) throws SQLException {
    putAll(Map.of(key, value));
  }

  @Override
  public void remove(K key) throws SQLException {
    removeAll(List.of(key));
  }

  @Override
  public void putAll(Map<K, V> rows) throws SQLException {
    borrower.write(connection -> change(connection, rows, List.of()));
  }

  @Override
  public void removeAll(Collection<K> keys) throws SQLException {
    borrower.write(connection -> change(connection, Map.of(), keys));
  }

  @Override
  public long lastBatch(String queue) throws SQLException {
    return fences.lastBatch(queue);
  }

  @Override
  public boolean write(Fence fence, Map<K, V> puts, Set<K> removes) throws SQLException {
    return fences.pass(fence, connection -> change(connection, puts, removes));
  }

  /** Deletes first, which frees unique values for the other rows. */
  private boolean change(Connection connection, Map<K, V> puts, Collection<K> removes)
      throws SQLException {
    if (!removes.isEmpty()) {
      try (PreparedStatement statement = connection.prepareStatement(delete)) {
        for (K key : removes) {
          Cells.bind(statement, 1, key);
          statement.addBatch();
        }
        statement.executeBatch();
      }
    }
    if (!puts.isEmpty()) {
      try (PreparedStatement statement = connection.prepareStatement(upsert)) {
        for (Map.Entry<K, V> row : puts.entrySet()) {
          Cells.bind(statement, 1, row.getKey());
          for (int i = 0; i < written.size(); i++) {
            Cells.bind(statement, i + 2, columns.component(row.getValue(), written.get(i)));
          }
          statement.addBatch();
        }
        statement.executeBatch();
      }
    }
    return true;
  }
}
