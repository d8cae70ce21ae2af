package dev.seawall.demo.replay;

import dev.seawall.demo.shop.Product;
import java.util.Optional;

/** One application server's cached access to the products. */
interface Node extends AutoCloseable {
  Optional<Product> read(long id);

  void sell(long id);

  /** Reads so far that this node's own memory answered. */
  long localHits();

  /** Reads so far that Redis answered. */
  long redisHits();

  @Override
  void close();
}
