package dev.seawall.bench.contender;

/** A cached row of about 200 bytes. */
public interface Item {
  /** Rises with each write to the row. */
  long version();
}
