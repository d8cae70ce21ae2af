package dev.seawall.bench.contender;

/** A cached row. */
public interface Item {
  /** The number in its key. */
  long id();

  /** Rises with each write to the row. */
  long version();
}
