package dev.freshet.spring.db;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionTemplate;

class Shop {
  static final AtomicInteger LOADS = new AtomicInteger();

  @PersistenceContext EntityManager entities;
  @Autowired JdbcTemplate jdbc;
  @Autowired Products products;

  @Cacheable("price")
  @Transactional(readOnly = true)
  public int price(long id) {
    LOADS.incrementAndGet();
    return entities.find(Product.class, id).price;
  }

  @Cacheable("label")
  @Transactional(readOnly = true)
  public String label(long id) {
    LOADS.incrementAndGet();
    return "$" + products.findById(id).orElseThrow().price;
  }

  @CacheEvict(cacheNames = "price", key = "#id")
  @Transactional
  public void setPrice(long id, int price) {
    entities.find(Product.class, id).price = price;
  }

  @CacheEvict(cacheNames = "price", key = "#id")
  @Transactional(propagation = Propagation.REQUIRES_NEW)
  public void setPriceAlone(long id, int price) {
    entities.find(Product.class, id).price = price;
  }

  @CacheEvict(cacheNames = "price", key = "#result")
  @Transactional
  public long setPriceReturningId(long id, int price) {
    entities.find(Product.class, id).price = price;
    return id;
  }

  @CacheEvict(cacheNames = "price", key = "#id", condition = "#result > 0")
  public int setPriceCommittingInside(long id, int price, TransactionTemplate transaction) {
    return transaction.execute(
        status -> jdbc.update("update product set price = ? where id = ?", price, id));
  }

  @CacheEvict(cacheNames = "price", key = "#id")
  public void evict(long id) {}

  @CacheEvict(cacheNames = "price", key = "#result")
  public long evictResult(LongSupplier work) {
    return work.getAsLong();
  }

  @CacheEvict(cacheNames = "price", key = "#result")
  @Transactional
  public long setPriceAndThrow(long id, int price, Exception failure) throws Exception {
    entities.find(Product.class, id).price = price;
    throw failure;
  }

  @CacheEvict(cacheNames = "price", key = "#id")
  @Transactional(propagation = Propagation.NOT_SUPPORTED)
  public void evictApart(long id, Runnable work) {
    work.run();
  }

  @CachePut(cacheNames = "price", key = "#id")
  @Transactional
  public int tryPrice(long id, int price) {
    entities.find(Product.class, id).price = price;
    TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
    return price;
  }

  @CacheEvict(cacheNames = "price", allEntries = true)
  @Transactional
  public void refuse() {
    throw new IllegalArgumentException("no such product");
  }

  @CachePut(cacheNames = "price", key = "#id")
  @Transactional
  public int putPrice(long id, int price) {
    entities.find(Product.class, id).price = price;
    return price;
  }

  @Cacheable("basket")
  @Transactional(readOnly = true)
  public Basket basket(long id) {
    return entities
        .createQuery("from Basket b join fetch b.lines where b.id = :id", Basket.class)
        .setParameter("id", id)
        .getSingleResult();
  }

  @Cacheable("line")
  @Transactional(readOnly = true)
  public Line line(long id) {
    return entities.find(Line.class, id);
  }
}
