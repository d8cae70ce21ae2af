package dev.seawall.demo.drill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.demo.shop.Product;
import dev.seawall.demo.stage.Database;
import dev.seawall.demo.stage.Redis;
import dev.seawall.demo.stage.Stage;
import dev.seawall.demo.stage.Stop;
import dev.seawall.demo.stage.Table;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class TrafficTest {
  /** Notes its requests, and always answers with the same number of sales. */
  private record Frozen(long sold, Queue<String> requests) implements Storefront {
    @Override
    public Optional<Product> read(String cache, long id) {
      requests.add("read " + id);
      return Optional.of(new Product(id, "Lantern", sold));
    }

    @Override
    public void sell(long id) {
      requests.add("sell " + id);
    }

    @Override
    public void preload(String cache, Set<Long> ids, Stop stop) {
      requests.add("preload " + ids);
    }

    @Override
    public boolean isReadyFor(Load load) {
      return true;
    }

    @Override
    public void close() {}
  }

  @Test
  void bothSidesGetTheSameRequestsAndAStaleSeawallFailsTheDrill() throws Exception {
    Frozen fresh = new Frozen(Long.MAX_VALUE, new ConcurrentLinkedQueue<>());
    Frozen stale = new Frozen(0, new ConcurrentLinkedQueue<>());
    Scale scale = Small.scale(Duration.ofMillis(200));
    Load load = Drill.RACING_WRITES.load();
    try (Database database = Database.embedded();
        Table table = new Table(database, new long[0]);
        Side cacheAside = new Side(table, List.of(fresh));
        Side seawall = new Side(table, List.of(stale))) {
      load.ids().forEach(id -> seawall.ledger().sell(id, sale -> {}));
      Stage stage = new Stage(database, Redis.none(), new Stop());

      Sample totals = new Traffic(cacheAside, seawall, stage, scale).run(load, sample -> {});

      assertThat(stale.requests())
          .hasSize(1 + scale.requests())
          .containsExactlyInAnyOrderElementsOf(fresh.requests());
      long reads = stale.requests().stream().filter(one -> one.startsWith("read")).count();
      assertThat(totals.fault()).contains(reads + " stale reads");
      assertThat(totals.cacheAside().staleReads()).isZero();
    }
  }
}
