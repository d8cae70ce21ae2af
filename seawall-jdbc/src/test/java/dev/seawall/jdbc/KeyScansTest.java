package dev.seawall.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.seawall.Cache;
import dev.seawall.KeyScan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Execution(ExecutionMode.CONCURRENT)
class KeyScansTest {
  private record Line(long id, String version) {}

  static Stream<String> drivers() {
    return Stream.concat(
        Stream.of(Database.values()).map(Database::url), Stream.of(Database.urlForMySqlDriver()));
  }

  private static <K> List<K> all(KeyScan<K> scan) throws Exception {
    List<K> keys = new ArrayList<>();
    scan.scan(keys::add);
    return keys;
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("drivers")
  void endlessResultStreamsAndCanBeAbandoned(String url) throws Exception {
    try (Shop shop = new Shop(url)) {
      DataSource pool = shop.own(Setup.pool(url, 1));
      // Without the hint, MySQL would build a hash table of the join before it sends a row.
      String endless =
          "SELECT /*+ NO_BNL() */ a.id FROM @ a, @ b, @ c, @ d, @ e, @ f".replace("@", shop.name);
      AtomicInteger seen = new AtomicInteger();
      Consumer<Long> impatient =
          key -> {
            if (seen.incrementAndGet() == 12_000) {
              throw new CancellationException();
            }
          };
      assertThatThrownBy(() -> KeyScans.of(pool, endless, Long.class).scan(impatient))
          .isInstanceOf(CancellationException.class);
      assertThat(all(KeyScans.of(pool, "SELECT id FROM " + shop.name, Long.class)))
          .hasSize(Shop.ROWS);
    }
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("drivers")
  void columnsAreConvertedAndNullsSkipped(String url) throws Exception {
    try (Shop shop = new Shop(url)) {
      String query = "SELECT NULLIF(id, 1), version FROM " + shop.name + " WHERE id < 3";
      assertThat(all(KeyScans.of(shop.pool, query, Long.class))).containsExactly(2L);
      assertThat(all(KeyScans.of(shop.pool, query, Integer.class))).containsExactly(2);
      assertThat(all(KeyScans.of(shop.pool, query, String.class))).containsExactly("2");
      assertThat(all(KeyScans.of(shop.pool, query, r -> new Line(r.getLong(1), r.getString(2)))))
          .contains(new Line(2, "1"));
    }
  }

  @Test
  void scanFeedsTheFilter() throws Exception {
    try (Shop shop = new Shop(Database.H2)) {
      Cache<Long, Long> cache =
          Shop.A.cache(shop.name, Long.class, Long.class)
              .knownKeys(KeyScans.of(shop.pool, "SELECT id FROM " + shop.name, Long.class))
              .build(id -> id <= Shop.ROWS ? 1L : null);
      Shop.eventually().until(() -> cache.stats().filter().ready());
      assertThat(cache.get(7L)).isEqualTo(1);
      assertThat(cache.getAll(List.of(1_001L, 1_002L, 1_003L))).isEmpty();
      assertThat(cache.stats().filterRejections()).isPositive();
    }
  }
}
