package dev.freshet.shop;

import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.server.ResponseStatusException;

/** Not cached: money and stock need the row's lock, which no cache can give. */
@Service
class Checkout {
  record Receipt(long productId, long paidCents, int stockLeft) {}

  private final Products products;

  Checkout(Products products) {
    this.products = products;
  }

  @Transactional
  Receipt buy(long id) {
    Product product = products.findLockedById(id).orElseThrow();
    if (product.stock == 0) {
      throw new ResponseStatusException(HttpStatus.CONFLICT, "It is sold out.");
    }
    product.stock--;
    return new Receipt(id, product.priceCents, product.stock);
  }
}
