package dev.seawall;

import static dev.seawall.Answer.Freshness.FRESH;
import static dev.seawall.Confirmation.CONFIRMED;
import static dev.seawall.Traffic.eventually;
import static dev.seawall.Traffic.filled;
import static dev.seawall.Traffic.ids;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(CONCURRENT)
class AbsentKeysTest {
  @AutoClose private static final NodePair nodes = new NodePair();
  @AutoClose private final Fleet fleet = new Fleet();
  private final Rows rows = filled(100);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void generatedIdIsFoundOnEveryNodeOnceItIsAnnounced(boolean filter) {
    var caches =
        nodes.caches("generated" + filter, rows, c -> filter ? c.knownKeys(rows::forEachId) : c);
    for (Cache<Long, String> cache : caches) {
      eventually(() -> cache.stats().filter().ready() == filter);
      assertThat(cache.get(101L)).isNull();
      assertThat(cache.stats().filterRejections()).isEqualTo(filter ? 1 : 0);
    }

    Callable<Long> insert =
        () -> {
          rows.put(101, "new");
          return 101L;
        };
    assertThat(caches.get(0).insert(insert, id -> id)).isEqualTo(new Written<>(101L, CONFIRMED));

    assertThat(caches).allSatisfy(cache -> assertThat(cache.get(101L)).isEqualTo("new"));
  }

  @Test
  void absentKeyIsLoadedOnceForAllNodes() {
    for (Cache<Long, String> cache : nodes.caches("once", rows, c -> c)) {
      assertThat(cache.get(101L)).isNull();
      assertThat(cache.get(101L)).isNull();
    }
    assertThat(rows.loads()).isEqualTo(1);
  }

  @Test
  void absenceIsForgottenAfterThirtySeconds() {
    ManualClock clock = new ManualClock();
    Cache<Long, String> cache = Fleet.rows(clock.node(fleet)).earlyRefresh(false).build(rows::find);
    assertThat(cache.get(101L)).isNull();
    rows.put(101, "unannounced");

    clock.advance(ofSeconds(26));
    assertThat(cache.get(101L)).isNull();
    clock.advance(ofSeconds(4));
    assertThat(cache.get(101L)).isEqualTo("unannounced");
  }

  @Test
  void absentTtlOfZeroStoresNothing() {
    Cache<Long, String> cache = nodes.caches("zero", rows, c -> c.absentTtl(Duration.ZERO)).get(0);
    assertThat(cache.get(101L)).isNull();
    rows.put(101, "unannounced");
    assertThat(cache.get(101L)).isEqualTo("unannounced");
  }

  @Test
  void invalidKeyIsAbsentByEveryEntranceWithNoIo() {
    rows.put(-1, "hidden");
    Cache<Long, String> cache = nodes.caches("valid", rows, c -> c.validKeys(id -> id > 0)).get(0);

    assertThat(cache.get(-1L)).isNull();
    assertThat(cache.get(-1L, rows::find)).isNull();
    assertThat(cache.getAsync(-1L)).isCompletedWithValue(null);
    assertThat(cache.getAnswer(-1L)).isEqualTo(new Answer<>(null, FRESH));
    assertThat(cache.warmUp(List.of(-1L)).completion().join()).isEqualTo(1);
    assertThat(cache.getAll(List.of(-1L, 1L))).containsExactly(entry(1L, "v1"));

    assertThat(cache.stats().invalidKeys()).isEqualTo(6);
    assertThat(rows.loads()).isEqualTo(1);
    assertThat(nodes.entries("valid")).hasSize(1);
  }

  @Test
  void spellingsThatTheDatabaseTakesForOneKeyAreOneEntryInTheFilterToo() {
    Map<String, String> table =
        Collections.synchronizedMap(new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
    table.put("ABC", "v1");
    List<Cache<String, String>> caches = new ArrayList<>();
    for (Seawall node : List.of(nodes.a, nodes.b)) {
      Cache<String, String> cache =
          node.cache("collation", String.class, String.class)
              .normalizeKeys(key -> key.toLowerCase(Locale.ROOT))
              .knownKeys(sink -> table.keySet().forEach(sink))
              .build(table::get);
      eventually(() -> cache.stats().filter().ready());
      caches.add(cache);
    }
    Cache<String, String> a = caches.get(0);
    Cache<String, String> b = caches.get(1);

    assertThat(a.get("abc")).isEqualTo("v1");
    assertThat(b.getAll(List.of("ABC", "aBc")))
        .containsExactly(entry("ABC", "v1"), entry("aBc", "v1"));
    assertThat(nodes.entries("collation")).hasSize(1);

    a.update("Abc", () -> table.put("ABC", "v2"));
    a.update("XYZ", () -> table.put("XYZ", "new"));
    assertThat(b.get("abC")).isEqualTo("v2");
    assertThat(b.get("xyz")).isEqualTo("new");
    assertThat(b.get("other")).isNull();
    assertThat(b.stats().filterRejections()).isEqualTo(1);
  }

  @Test
  void floodWithoutAFilterKeepsValuesLocalAndRedisBounded() {
    Cache<Long, String> cache =
        nodes
            .caches(
                "flood",
                rows,
                c -> c.localSize(100).absentTtl(ofHours(1)).bulkLoader(rows::findAll))
            .get(0);
    cache.getAll(ids(1, 100));

    assertThat(cache.getAll(ids(1_001, 53_000))).isEmpty();

    // Past 50,000, an absent key stays for a second and not for its hour.
    String live = "return #redis.call('KEYS', '*flood:*')";
    await().atMost(ofSeconds(30)).until(() -> nodes.redis.text("EVAL", live, "0").equals("50100"));
    assertThat(cache.getAll(ids(1, 100))).hasSize(100);
    assertThat(cache.stats().localHits()).isEqualTo(100);
  }
}
