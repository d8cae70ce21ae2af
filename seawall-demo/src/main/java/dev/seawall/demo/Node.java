package dev.seawall.demo;

import org.jspecify.annotations.Nullable;

/** One application server's cached access to the shop. */
interface Node extends AutoCloseable {
  @Nullable Product read(long id);

  /** Changes the product and sees to the cache. Returns the new version. */
  long write(long id);

  /** Reads so far that this node's own memory answered. */
  long localHits();

  /** Reads so far that Redis answered. */
  long redisHits();

  @Override
  void close();
}
