package dev.freshet.shop;

import java.io.Serializable;

/** What the pages show. It is Serializable only for the comparison with Spring Data Redis. */
record ProductView(long id, String name, String category, long priceCents) implements Serializable {
  static ProductView of(Product product) {
    return new ProductView(product.id, product.name, product.category, product.priceCents);
  }
}
