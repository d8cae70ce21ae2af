package dev.seawall.demo.shop;

import dev.seawall.OverloadedException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** The catalog over HTTP. */
@RestController
@RequestMapping("/products/{id}")
class CatalogController {
  private final Catalog catalog;

  CatalogController(Catalog catalog) {
    this.catalog = catalog;
  }

  @GetMapping
  ResponseEntity<Product> product(@PathVariable long id) {
    return ResponseEntity.of(catalog.product(id));
  }

  @PostMapping
  @ResponseStatus(HttpStatus.CREATED)
  void add(@PathVariable long id, @RequestParam String name) {
    if (id <= 0) {
      throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "An id must be positive.");
    }
    catalog.add(id, name);
  }

  @PostMapping("/sales")
  ResponseEntity<Void> sell(@PathVariable long id) {
    return new ResponseEntity<>(catalog.sell(id) ? HttpStatus.NO_CONTENT : HttpStatus.NOT_FOUND);
  }

  @ExceptionHandler(DataIntegrityViolationException.class)
  ProblemDetail rejected() {
    return ProblemDetail.forStatusAndDetail(
        HttpStatus.CONFLICT, "The id is taken, or the name is too long.");
  }

  /** The guard refused a load, to spare the database. */
  @ExceptionHandler(OverloadedException.class)
  ProblemDetail overloaded() {
    return ProblemDetail.forStatusAndDetail(
        HttpStatus.SERVICE_UNAVAILABLE, "The shop is busy. Try again in a moment.");
  }
}
