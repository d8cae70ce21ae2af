package dev.seawall.spi;

/** How many loads may run at once. A change holds on this node only, and until it is closed. */
public interface LoadLimit {
  /** The limit now. */
  int get();

  /**
   * Changes the limit. A higher one admits waiting loads at once, and a lower one lets the running
   * ones finish.
   *
   * @throws IllegalArgumentException if it is below 1
   */
  void set(int loads);

  /** The limit that it was built with. */
  int configured();

  /** Whether it is a total for all nodes, of which this one takes its share. */
  boolean acrossFleet();
}
