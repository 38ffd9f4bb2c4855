package dev.freshet.shop;

import dev.freshet.spring.CacheEach;
import dev.freshet.spring.CacheTags;
import dev.freshet.spring.EvictTags;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional(readOnly = true)
class Catalog {
  private final Products products;

  Catalog(Products products) {
    this.products = products;
  }

  @Cacheable("product")
  Optional<ProductView> product(long id) {
    return products.findById(id).map(ProductView::of);
  }

  // sample: spring-each
  @CacheEach("product")
  Map<Long, ProductView> products(Collection<Long> ids) {
    return products.findAllById(ids).stream()
        .map(ProductView::of)
        .collect(Collectors.toMap(ProductView::id, view -> view));
  }

  // end sample

  /** Only ids, which a change of price leaves as they are. */
  @Cacheable("search")
  List<Long> search(String text) {
    return products.findTop20ByNameContainingIgnoreCaseOrderById(text).stream()
        .map(product -> product.id)
        .toList();
  }

  // sample: spring-tags
  @Cacheable("listing")
  @CacheTags("'category:' + #category")
  Page<ProductView> listing(String category, Pageable page) {
    return products.findByCategory(category, page).map(ProductView::of);
  }

  @Transactional
  @CacheEvict(cacheNames = "product", key = "#id")
  @EvictTags("'category:' + #result.category")
  ProductView changePrice(long id, long priceCents) {
    Product product = products.findLockedById(id).orElseThrow();
    product.priceCents = priceCents;
    return ProductView.of(product);
  }
  // end sample
}
