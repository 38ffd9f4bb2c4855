package dev.freshet.shop;

import jakarta.persistence.LockModeType;
import java.util.List;
import java.util.Optional;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;

interface Products extends JpaRepository<Product, Long> {
  Page<Product> findByCategory(String category, Pageable page);

  List<Product> findTop20ByNameContainingIgnoreCaseOrderById(String text);

  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<Product> findLockedById(long id);
}
