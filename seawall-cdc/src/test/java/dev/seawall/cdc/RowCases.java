package dev.seawall.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.seawall.Cache;
import dev.seawall.CacheStats;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What rows do to caches, on every database. */
abstract class RowCases extends Site {
  record Shelf(int shop, String sku) {}

  @Test
  void insertUpdateAndDeleteInvalidateTheirKeysAndNoOthers() {
    startWarm();
    prices.holds(4L, null);
    sql("UPDATE @ SET price = 11 WHERE id = 1", "DELETE FROM @ WHERE id = 2");
    sql("INSERT INTO @ VALUES (4, 'oil', 8, 40)");
    prices.holds(1L, "11");
    prices.holds(2L, null);
    prices.holds(4L, "40");
    assertThat(prices.hits(3L)).isTrue();
  }

  @Test
  void aChangedPrimaryKeyInvalidatesTheOldAndTheNewKey() {
    startWarm();
    prices.holds(9L, null);
    sql("UPDATE @ SET id = 9 WHERE id = 1");
    prices.holds(9L, "10");
    prices.holds(1L, null);
    assertThat(prices.hits(2L)).isTrue();
  }

  @Test
  void aRolledBackWriteInvalidatesNothing() {
    startWarm();
    sqlApart("BEGIN", "UPDATE @ SET price = 0 WHERE id = 2", "ROLLBACK");
    sql("UPDATE @ SET price = 11 WHERE id = 1");
    prices.holds(1L, "11");
    assertThat(prices.hits(2L)).isTrue();
  }

  @Test
  void oneTableServesSecondaryCompositeAndWholeCaches() {
    logOldValues();
    Probe<String> bySku =
        probe(String.class, key -> "SELECT price FROM @ WHERE CONCAT('sku:', sku) = '" + key + "'");
    Probe<Shelf> shelves =
        probe(
            Shelf.class,
            key ->
                "SELECT price FROM @ WHERE shop = %d AND sku = '%s'"
                    .formatted(key.shop(), key.sku()));
    Probe<String> texts =
        probe(
            String.class,
            key -> "SELECT price FROM @ WHERE CONCAT('[', shop, ',', sku, ']') = '" + key + "'");
    Probe<String> total = probe(String.class, key -> "SELECT SUM(price) FROM @");
    start(
        byId()
            .keys(table, bySku.cache(), List.of("sku"), parts -> "sku:" + parts.get(0))
            .keys(table, shelves.cache(), "SHOP", " sku")
            .keys(table, texts.cache(), "shop", "sku")
            .clearOnAnyChange(table, total.cache()));
    bySku.holds("sku:tea", "10");
    bySku.holds("sku:mate", null);
    shelves.holds(new Shelf(7, "tea"), "10");
    shelves.holds(new Shelf(7, "rice"), "20");
    texts.holds("[7,mate]", null);
    total.holds("all", "60");

    sql("UPDATE @ SET sku = 'mate', price = 15 WHERE id = 1");
    bySku.holds("sku:tea", null);
    bySku.holds("sku:mate", "15");
    shelves.holds(new Shelf(7, "tea"), null);
    texts.holds("[7,mate]", "15");
    total.holds("all", "65");
    assertThat(shelves.hits(new Shelf(7, "rice"))).isTrue();
  }

  void logOldValues() {
    if (db.isPostgres()) {
      sql("ALTER TABLE @ REPLICA IDENTITY FULL");
    }
  }

  /**
   * Shows that a row whose column is {@code literal} invalidates {@code key}, and that no clear
   * does it.
   */
  <K> void assertKeyOf(String type, String literal, Class<K> keyType, K key, K other) {
    sql(
        "DROP TABLE IF EXISTS @_typed",
        "CREATE TABLE @_typed (n INT, k " + type + ", PRIMARY KEY (k))");
    Probe<K> rows = probe(keyType, any -> "SELECT COUNT(*) FROM @_typed");
    try (ChangeFeed feed = start(Mappings.builder().keys(table + "_typed", rows.cache(), "k"))) {
      rows.holds(key, "0");
      rows.holds(other, "0");
      sql("INSERT INTO @_typed VALUES (1, " + literal + ")");
      rows.holds(key, "1");
      assertThat(rows.cache().get(other)).as(type).isEqualTo("0");
    }
    removeFeed();
  }

  @Test
  void anInsertFeedsTheFilter() {
    Probe<Long> known =
        probe(
            Long.class,
            options ->
                options
                    .rebuildFilterEvery(Duration.ofSeconds(1))
                    .knownKeys(sink -> List.of(1L, 2L, 3L).forEach(sink)),
            id -> "SELECT price FROM @ WHERE id = " + id);
    start(Mappings.builder().keys(table, known.cache(), "id"));
    Cache<Long, String> other = known.caches.get(1);
    long[] next = {100};
    // The scan never finds the new row, so a build that falls into an attempt spoils it.
    Probe.eventually(
        () -> {
          CacheStats before = other.stats();
          long id = next[0]++;
          assertThat(other.get(id)).isNull();
          assertThat(other.stats().filterRejections()).isGreaterThan(before.filterRejections());
          sql("INSERT INTO @ VALUES (" + id + ", 'oil', 8, 40)");
          await()
              .pollDelay(Duration.ZERO)
              .pollInterval(Duration.ofMillis(10))
              .until(
                  () ->
                      other.get(id) != null
                          || other.stats().filter().builds() > before.filter().builds());
          assertThat(other.stats().filter().ready()).isTrue();
          assertThat(other.get(id)).isEqualTo("40");
        });
  }

  @Test
  void truncateClearsTheCache() {
    startWarm();
    sql("TRUNCATE TABLE @");
    prices.holds(1L, null);
  }

  @Test
  void aRenameSwapClearsTheCacheAndTheNewTableIsFollowed() {
    startWarm();
    sql(
        "CREATE TABLE @_new (price INT, id BIGINT PRIMARY KEY)",
        "INSERT INTO @_new VALUES (77, 1), (88, 2)");
    if (db.isPostgres()) {
      sql("ALTER TABLE @ RENAME TO @_old; ALTER TABLE @_new RENAME TO @");
    } else {
      sql("RENAME TABLE @ TO @_old, @_new TO @");
    }
    prices.holds(1L, "77");
    sql("UPDATE @ SET price = 78 WHERE id = 1");
    prices.holds(1L, "78");
  }

  @Test
  void aTableThatIsReplacedByAViewIsReportedAndNotLeftStale() {
    ChangeFeed feed = startWarm();
    sql("ALTER TABLE @ RENAME TO @_behind", "CREATE VIEW @ AS SELECT * FROM @_behind");
    Probe.eventually(() -> assertThat(feed.status().problem()).contains("for a view"));
    assertThat(prices.cache().get(1L)).isEqualTo("10");
    sql("UPDATE @_behind SET price = 11 WHERE id = 1");
    Probe.eventually(() -> assertThat(prices.cache().get(1L)).isEqualTo("11"));
    sql("DROP VIEW @", "ALTER TABLE @_behind RENAME TO @");
    awaitHealthy(feed);
    prices.holds(1L, "11");
  }

  @Test
  void aDeleteThatCascadesThroughTwoTablesIsSeen() {
    sql(
        "CREATE TABLE @_city (id INT PRIMARY KEY)",
        "CREATE TABLE @_shop (id INT PRIMARY KEY, city INT, FOREIGN KEY (city) REFERENCES @_city (id) ON DELETE CASCADE)",
        "INSERT INTO @_city VALUES (1), (2)",
        "INSERT INTO @_shop VALUES (7, 1), (8, 2)",
        "ALTER TABLE @ ADD FOREIGN KEY (shop) REFERENCES @_shop (id) ON DELETE CASCADE");
    startWarm();
    sql("INSERT INTO @_city VALUES (3)", "UPDATE @_shop SET city = 3 WHERE id = 8");
    sql("UPDATE @ SET price = 31 WHERE id = 3");
    prices.holds(3L, "31");
    assertThat(prices.hits(1L)).isTrue();
    sql("DELETE FROM @_city WHERE id = 1");
    prices.holds(1L, null);
  }

  @Test
  void aValueThatMakesNoKeyClearsTheCache() {
    Probe<Integer> narrow = probe(Integer.class, key -> "SELECT COUNT(*) FROM @");
    start(Mappings.builder().keys(table, narrow.cache(), "id"));
    narrow.holds(1, "3");
    sql("INSERT INTO @ VALUES (5000000000, 'oil', 8, 40)");
    narrow.holds(1, "4");
  }

  @Test
  void aTransactionAboveTheLimitClearsTheCache() {
    startWarm(feed().clearAbove(1));
    prices.holds(9L, null);
    sql("UPDATE @ SET price = price + 1");
    prices.holds(3L, "31");
    assertThat(prices.hits(9L)).isFalse();
    prices.holds(1L, "11");
    sql("UPDATE @ SET price = 12 WHERE id = 1");
    prices.holds(1L, "12");
  }

  @Test
  void aMissingTableOrColumnIsRefusedAtStartUp() {
    sql("CREATE VIEW @_view AS SELECT * FROM @", "ALTER TABLE @ ADD weight FLOAT");
    assertRefused(
        Mappings.builder()
            .keys("prodcut", prices.cache(), "id")
            .keys(table + "_view", prices.cache(), "id")
            .keys(table, prices.cache(), "idd")
            .keys(table, prices.cache(), "weight"),
        "no table prodcut",
        "no table " + table + "_view",
        "no column idd",
        "Column weight");
  }

  @Test
  void aWrongPasswordIsRefusedAtStartUpAndNotQuoted() {
    String url = db.url.replace("password=seawall", "password=hunter2");
    assertThatThrownBy(() -> feed(url).start(byId().build()))
        .hasMessageContaining("cannot start")
        .hasMessageNotContaining("hunter2");
  }
}
