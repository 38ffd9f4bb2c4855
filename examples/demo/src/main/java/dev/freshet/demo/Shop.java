package dev.freshet.demo;

import java.sql.SQLException;

/** Prices, behind some cache. */
interface Shop {
  /** Returns the price. On a miss, {@code afterQuery} runs between the query and the fill. */
  int price(long id, Runnable afterQuery) throws SQLException;

  default int price(long id) throws SQLException {
    return price(id, () -> {});
  }

  void setPrice(long id, int price) throws SQLException;
}
