package dev.freshet.spring.db;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Product {
  @Id long id;
  int price;

  public long id() {
    return id;
  }
}
