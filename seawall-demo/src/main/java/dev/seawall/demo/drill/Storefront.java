package dev.seawall.demo.drill;

import dev.seawall.demo.shop.Product;
import dev.seawall.demo.stage.Stop;
import java.util.Optional;
import java.util.Set;

/** One node of one side, as a drill uses it. */
interface Storefront extends AutoCloseable {
  Optional<Product> read(String cache, long id);

  void sell(long id);

  /** Loads the products anew, for all nodes of its side, so that their TTL starts now. */
  void preload(String cache, Set<Long> ids, Stop stop);

  /** Whether it has got over the last drill, as far as this load can tell. */
  boolean isReadyFor(Load load);

  @Override
  void close();
}
