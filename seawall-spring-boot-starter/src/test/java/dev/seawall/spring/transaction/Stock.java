package dev.seawall.spring.transaction;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.PostUpdate;
import jakarta.persistence.Transient;

/** The row that the tests cache. Its amount starts at 1, and each write adds 1. */
@Entity
class Stock {
  @Id long id;
  long amount;
  @Transient Runnable whenFlushed = () -> {};

  @PostUpdate
  void flushed() {
    whenFlushed.run();
  }
}
