package dev.freshet.demo;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;

/** The shop's table, in plain JDBC. It knows of no cache. */
final class Products {
  private final DataSource source;
  private final String table;
  private final AtomicInteger queries = new AtomicInteger();

  private Products(DataSource source, String table) {
    this.source = source;
    this.table = table;
  }

  static Products create(DataSource source, String table) throws SQLException {
    var products = new Products(source, table);
    products.execute("CREATE TABLE %s (id BIGINT PRIMARY KEY, name VARCHAR(50), price INT)");
    return products;
  }

  void add(Product product) throws SQLException {
    execute("INSERT INTO %s VALUES (?, ?, ?)", product.id(), product.name(), product.price());
  }

  void setPrice(long id, int price) throws SQLException {
    execute("UPDATE %s SET price = ? WHERE id = ?", price, id);
  }

  Product find(long id) throws SQLException {
    queries.incrementAndGet();
    try (Connection connection = source.getConnection();
        PreparedStatement select = prepare(connection, "SELECT * FROM %s WHERE id = ?", id);
        ResultSet row = select.executeQuery()) {
      if (!row.next()) {
        throw new SQLException("There is no product " + id);
      }
      return new Product(id, row.getString("name"), row.getInt("price"));
    }
  }

  /** How often {@link #find} has been called. */
  int queries() {
    return queries.get();
  }

  private void execute(String sql, Object... values) throws SQLException {
    try (Connection connection = source.getConnection();
        PreparedStatement statement = prepare(connection, sql, values)) {
      statement.executeUpdate();
    }
  }

  private PreparedStatement prepare(Connection connection, String sql, Object... values)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql.formatted(table));
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }
}
