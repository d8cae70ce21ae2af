package dev.seawall.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.seawall.Cache;
import dev.seawall.Seawall;
import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.NodeProcess;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.time.Duration;
import javax.sql.DataSource;

/**
 * A node in a JVM of its own. For each number that it is sent, it raises that many rows, one
 * transaction each, and prints each one's confirmation.
 */
final class DoomedNode {
  private DoomedNode() {}

  static NodeProcess start(Shop shop, FaultProxy redis, boolean outbox) {
    String outboxTable = outbox ? shop.outboxTable : "";
    NodeProcess node =
        NodeProcess.start(
            DoomedNode.class, shop.pool.getJdbcUrl(), redis.uri(), shop.name, outboxTable);
    node.expect("started");
    return node;
  }

  public static void main(String[] args) throws Exception {
    DataSource pool = Setup.pool(args[0], 2);
    Seawall node = Setup.node(args[1], Duration.ofMillis(250));
    JdbcTransactions transactions =
        args[3].isEmpty()
            ? JdbcTransactions.of(node, pool)
            : JdbcTransactions.of(Outbox.builder(node, pool).table(args[3]).start());
    Cache<Long, Long> cache = node.cache(args[2], Long.class, Long.class).build(id -> null);
    System.out.println("started");
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      for (long n = 1; n <= Long.parseLong(line); n++) {
        long id = n;
        System.out.println(
            transactions.run(c -> cache.update(id, () -> Setup.raise(c, args[2], id))));
      }
    }
  }
}
