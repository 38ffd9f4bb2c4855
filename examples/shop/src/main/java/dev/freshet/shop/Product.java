package dev.freshet.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
class Product {
  @Id long id;
  String name = "";
  String category = "";
  long priceCents;
  int stock;
}
