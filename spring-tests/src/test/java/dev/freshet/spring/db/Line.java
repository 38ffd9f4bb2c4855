package dev.freshet.spring.db;

import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;

@Entity
public class Line {
  @Id long id;

  @ManyToOne(fetch = FetchType.LAZY)
  Basket basket;
}
