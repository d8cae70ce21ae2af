package dev.seawall.demo.stage;

import dev.seawall.demo.shop.Product;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/**
 * Knows of one table how many sales of each product have returned, and so which reads are stale.
 */
public final class Ledger {
  /** Which of the sales that had returned before it started a read has missed. */
  public enum Missed {
    NONE,
    /** Only sales of the outage that is going on, which no cache could confirm. */
    UNCONFIRMED,
    CONFIRMED
  }

  private final Map<Long, Long> sales = new ConcurrentHashMap<>();

  /** The same map, but during an outage a copy of it from just before. */
  private volatile Map<Long, Long> confirmed = sales;

  /** Runs a sale, and counts it once it has returned. */
  public void sell(long id, LongConsumer sale) {
    sale.accept(id);
    sales.merge(id, 1L, Long::sum);
  }

  /** Call it before Redis goes away. */
  public void beginOutage() {
    confirmed = Map.copyOf(sales);
  }

  /** Call it once the sales of the outage have been delivered. */
  public void endOutage() {
    confirmed = sales;
  }

  /**
   * Runs a read of a product that exists.
   *
   * @throws IllegalStateException if it did not find the product
   */
  public Missed check(long id, Supplier<Optional<Product>> read) {
    // Taken first: a sale that returns during the read may be missed.
    long returned = sales.getOrDefault(id, 0L);
    long promised = confirmed.getOrDefault(id, 0L);
    long seen =
        read.get()
            .filter(found -> found.id() == id)
            .orElseThrow(() -> new IllegalStateException("Product " + id + " went missing"))
            .sold();
    if (seen >= returned) {
      return Missed.NONE;
    }
    return seen >= promised ? Missed.UNCONFIRMED : Missed.CONFIRMED;
  }
}
