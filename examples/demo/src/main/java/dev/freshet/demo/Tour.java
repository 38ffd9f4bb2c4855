package dev.freshet.demo;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.PrintStream;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** The scenes. Every price, hit and verdict that it prints is read from the shops as they run. */
record Tour(Products products, PrintStream out) {
  private static final int PATIENCE_SECONDS = 20;
  private static final int OLD_PRICE = 30;
  private static final int NEW_PRICE = 25;

  /** Returns whether Freshet's shop gave the database's price throughout. */
  boolean run(Shop byHand, Shop freshet)
      throws SQLException, InterruptedException, ExecutionException, TimeoutException {
    Product kettle = stock(1, "kettle");
    out.println("\n1. A miss, then a hit");
    boolean fresh = read(freshet, kettle);
    fresh &= read(freshet, kettle);

    out.println("\n2. A write, then reads");
    write(freshet, kettle);
    fresh &= read(freshet, kettle);
    fresh &= read(freshet, kettle);

    out.println("\n3. The slow-reader race, with hand-written cache-aside");
    race(byHand, stock(2, "teapot"));

    out.println("\n4. The same race, with Freshet");
    return race(freshet, stock(3, "mug")) && fresh;
  }

  private boolean race(Shop shop, Product product)
      throws SQLException, InterruptedException, ExecutionException, TimeoutException {
    var queried = new CompletableFuture<Boolean>();
    var resumed = new CompletableFuture<Boolean>();
    Runnable stall =
        () -> {
          queried.complete(true);
          resumed.join();
        };
    var slowRead = new FutureTask<>(() -> shop.price(product.id(), stall));
    new Thread(slowRead, "slow-reader").start();
    try {
      queried.get(PATIENCE_SECONDS, SECONDS);
      say("reader", "misses, queries the %s's row, and stalls".formatted(product.name()));
      write(shop, product);
    } finally {
      resumed.complete(true);
    }
    int loaded = slowRead.get(PATIENCE_SECONDS, SECONDS);
    say("reader", "wakes, and offers the cache the $%d that it loaded".formatted(loaded));
    boolean fresh = read(shop, product);
    return read(shop, product) && fresh;
  }

  private boolean read(Shop shop, Product product) throws SQLException {
    int queriesBefore = products.queries();
    int shown = shop.price(product.id());
    String source = products.queries() == queriesBefore ? "the cache" : "the database";
    int actual = products.find(product.id()).price();
    String verdict = shown == actual ? "right" : "STALE, the database has $" + actual;
    say(
        "customer",
        "sees the %s at $%d, from %s: %s".formatted(product.name(), shown, source, verdict));
    return shown == actual;
  }

  private void write(Shop shop, Product product) throws SQLException {
    shop.setPrice(product.id(), NEW_PRICE);
    say(
        "writer",
        "sets the %s to $%d, commits and invalidates".formatted(product.name(), NEW_PRICE));
  }

  private Product stock(long id, String name) throws SQLException {
    var product = new Product(id, name, OLD_PRICE);
    products.add(product);
    return product;
  }

  private void say(String who, String what) {
    out.printf("   %-9s%s%n", who, what);
  }
}
