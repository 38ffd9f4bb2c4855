package dev.freshet.spring.db;

import java.util.Optional;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.repository.CrudRepository;

public interface Products extends CrudRepository<Product, Long> {
  @Override
  @Cacheable("entity")
  Optional<Product> findById(Long id);

  @Override
  @CacheEvict(
      cacheNames = {"entity", "price"},
      key = "#p0.id()")
  <S extends Product> S save(S product);
}
