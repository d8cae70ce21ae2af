package dev.seawall.cdc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.seawall.CacheBuilder;
import dev.seawall.Seawall;
import dev.seawall.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** Redis, a database and some nodes for a test class; and a table and a feed name for each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Site {
  private static final AtomicInteger NAMES = new AtomicInteger();

  RedisServer redis;
  Server db;
  final List<Seawall> nodes = new ArrayList<>();

  /** Holds the rows 1, 2 and 3, whose prices are 10, 20 and 30. */
  String table;

  Probe<Long> prices;

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  abstract Server startServer();

  int nodeCount() {
    return 2;
  }

  static Seawall node(String redisUri) {
    return Seawall.builder()
        .namespace("shop")
        .redis(redisUri)
        .leaseTime(Duration.ofSeconds(2))
        .redisDeadline(Duration.ofSeconds(2))
        .build();
  }

  @BeforeAll
  void startSite() {
    redis = RedisServer.start();
    CompletableFuture<Server> starting = CompletableFuture.supplyAsync(this::startServer);
    for (int i = 0; i < nodeCount(); i++) {
      nodes.add(node(redis.uri()));
    }
    db = starting.join();
  }

  @AfterAll
  void stopSite() {
    nodes.forEach(Seawall::close);
    db.close();
    redis.close();
  }

  @BeforeEach
  void createTable() {
    nodes.forEach(node -> assertThat(node.awaitReady(Duration.ofSeconds(30))).isTrue());
    table = "product" + NAMES.incrementAndGet();
    createProducts(db);
    prices = probe(Long.class, id -> "SELECT price FROM @ WHERE id = " + id);
  }

  void createProducts(Server server) {
    server.run(
        named("CREATE TABLE @ (id BIGINT PRIMARY KEY, sku VARCHAR(20), shop INT, price INT)"),
        named("INSERT INTO @ VALUES (1, 'tea', 7, 10), (2, 'rice', 7, 20), (3, 'salt', 8, 30)"));
  }

  @AfterEach
  void closeResources() throws Exception {
    while (!resources.isEmpty()) {
      resources.pop().close();
    }
    removeFeed();
  }

  /** The server frees the lock a moment after its holder has left. */
  void removeFeed() {
    Probe.eventually(() -> assertThatCode(() -> feed().remove()).doesNotThrowAnyException());
  }

  <T extends AutoCloseable> T closing(T resource) {
    resources.push(resource);
    return resource;
  }

  /** Puts the test's table in place of each lone {@code @}. */
  String named(String sql) {
    return sql.replaceAll("(?<!@)@(?!@)", table);
  }

  String sql(String... statements) {
    return db.run(Stream.of(statements).map(this::named).toArray(String[]::new));
  }

  void sqlApart(String... statements) {
    db.runApart(Stream.of(statements).map(this::named).toArray(String[]::new));
  }

  <K> Probe<K> probe(Class<K> keyType, Function<K, String> query) {
    return probe(keyType, options -> options, query);
  }

  <K> Probe<K> probe(
      Class<K> keyType, UnaryOperator<CacheBuilder<K, String>> options, Function<K, String> query) {
    String name = "cache" + NAMES.incrementAndGet();
    return new Probe<>(nodes, name, keyType, options, key -> sql(query.apply(key)));
  }

  ChangeFeed.Builder feed() {
    return feed(db.url);
  }

  ChangeFeed.Builder feed(String url) {
    return ChangeFeed.builder(nodes.get(0), url)
        .name(table)
        .heartbeat(Duration.ofMillis(100))
        .markTime(Duration.ofMillis(100));
  }

  Mappings.Builder byId() {
    return Mappings.builder().keys(table, prices.cache(), "id");
  }

  ChangeFeed start(Mappings.Builder mappings) {
    return start(feed(), mappings);
  }

  ChangeFeed start(ChangeFeed.Builder builder, Mappings.Builder mappings) {
    ChangeFeed feed = closing(builder.start(mappings.build()));
    awaitHealthy(feed);
    return feed;
  }

  static void awaitHealthy(ChangeFeed feed) {
    Probe.eventually(() -> assertThat(feed.status().problem()).isNull());
  }

  /** Starts a feed by id, and caches the three rows. */
  ChangeFeed startWarm() {
    return startWarm(feed());
  }

  ChangeFeed startWarm(ChangeFeed.Builder builder) {
    ChangeFeed feed = start(builder, byId());
    for (long id = 1; id <= 3; id++) {
      prices.holds(id, id + "0");
    }
    return feed;
  }

  void assertRefused(Mappings.Builder mappings, String... words) {
    assertRefused(feed(), mappings, words);
  }

  void assertRefused(ChangeFeed.Builder builder, Mappings.Builder mappings, String... words) {
    assertThatThrownBy(() -> closing(builder.start(mappings.build())))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll(words);
  }

  /** A column of the feed's row. */
  String stored(String column) {
    return db.run("SELECT " + column + " FROM seawall_feed WHERE feed LIKE " + feedIdPattern());
  }

  String feedIdPattern() {
    return "'seawall_shop_" + table + "\\_%'";
  }
}
