package dev.seawall.cdc;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import java.io.IOException;

/** A node in a process of its own that runs a feed by id. It answers any line with its status. */
public final class FeedNode {
  private FeedNode() {}

  /** The arguments are Redis's URI, the database's URL, the table and the cache. */
  public static void main(String[] args) throws IOException {
    try (Seawall node = Site.node(args[0])) {
      Cache<Long, String> cache = node.cache(args[3], Long.class, String.class).build(id -> null);
      try (ChangeFeed feed =
          ChangeFeed.builder(node, args[1])
              .name(args[2])
              .clearAbove(Integer.MAX_VALUE)
              .start(Mappings.builder().keys(args[2], cache, "id").build())) {
        for (int read = System.in.read(); read >= 0; read = System.in.read()) {
          FeedStatus status = feed.status();
          System.out.println(status.reading() && status.healthy() ? "reading" : status);
        }
      }
    }
  }
}
