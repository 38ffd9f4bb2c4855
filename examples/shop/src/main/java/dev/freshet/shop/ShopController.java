package dev.freshet.shop;

import dev.freshet.behind.Counter;
import dev.freshet.error.FreshetException;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.web.PagedModel;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class ShopController {
  private static final Logger logger = LoggerFactory.getLogger(ShopController.class);
  private static final int PAGE_SIZE = 20;

  private final Catalog catalog;
  private final Checkout checkout;
  private final Counter<Long> views;

  ShopController(Catalog catalog, Checkout checkout, Counter<Long> views) {
    this.catalog = catalog;
    this.checkout = checkout;
    this.views = views;
  }

  @GetMapping("/products/{id}")
  ProductView product(@PathVariable long id) {
    ProductView product = catalog.product(id).orElseThrow();
    try {
      views.add(id, 1);
    } catch (FreshetException e) {
      logger.debug("A view was not counted, which is no reason to fail the page", e);
    }
    return product;
  }

  @GetMapping("/products/{id}/views")
  long views(@PathVariable long id) {
    return views.get(id);
  }

  @GetMapping("/categories/{category}")
  PagedModel<ProductView> listing(
      @PathVariable String category, @RequestParam(defaultValue = "0") int page) {
    requireNotNegative(page, "page");
    return new PagedModel<>(
        catalog.listing(category, PageRequest.of(page, PAGE_SIZE, Sort.by("id"))));
  }

  @GetMapping("/search")
  List<ProductView> search(@RequestParam String text) {
    List<Long> ids = catalog.search(text);
    return ids.stream().map(catalog.products(ids)::get).filter(Objects::nonNull).toList();
  }

  @PutMapping("/products/{id}/price")
  ProductView changePrice(@PathVariable long id, @RequestParam long cents) {
    requireNotNegative(cents, "cents");
    return catalog.changePrice(id, cents);
  }

  @PostMapping("/products/{id}/checkout")
  Checkout.Receipt buy(@PathVariable long id) {
    return checkout.buy(id);
  }

  @ExceptionHandler(NoSuchElementException.class)
  ProblemDetail notFound() {
    return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, "There is no such product.");
  }

  private static void requireNotNegative(long value, String name) {
    if (value < 0) {
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, name + " must be 0 or more.");
    }
  }
}
