package dev.seawall.bench.trial;

import com.zaxxer.hikari.HikariDataSource;
import dev.seawall.bench.contender.Database;
import dev.seawall.bench.contender.Item;
import dev.seawall.bench.contender.Product;
import dev.seawall.testkit.MariaDbServer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table in a MariaDB of its own, with the keys from 0 up. It counts queries and loaded keys. */
public final class MariaDatabase implements Database {
  /** As many as Seawall's guard admits by default. */
  private static final int CONNECTIONS = 16;

  private final HikariDataSource pool = new HikariDataSource();
  private final LongAdder queries = new LongAdder();
  private final LongAdder loads = new LongAdder();

  public MariaDatabase(Stage stage, int rows) throws SQLException {
    MariaDbServer server = MariaDbServer.start();
    stage.onClose(server::close);
    stage.onClose(pool::close);
    pool.setJdbcUrl(server.jdbcUrl());
    pool.setMaximumPoolSize(CONNECTIONS);
    try (Connection connection = pool.getConnection();
        Statement create = connection.createStatement();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO item VALUES (?, ?)")) {
      create.execute("CREATE TABLE item (id BIGINT PRIMARY KEY, body VARBINARY(255) NOT NULL)");
      connection.setAutoCommit(false);
      for (long id = 0; id < rows; id++) {
        insert.setLong(1, id);
        insert.setBytes(2, Product.of(id, 1).toBytes());
        insert.addBatch();
      }
      insert.executeBatch();
      connection.commit();
    }
  }

  public long queries() {
    return queries.sum();
  }

  public long loads() {
    return loads.sum();
  }

  @Override
  public Class<Product> valueType() {
    return Product.class;
  }

  @Override
  public @Nullable Item find(Long key) {
    return findAll(Set.of(key)).get(key);
  }

  @Override
  public Map<Long, Item> findAll(Set<Long> keys) {
    loads.add(keys.size());
    String marks = String.join(",", Collections.nCopies(keys.size(), "?"));
    return select("WHERE id IN (" + marks + ")", keys);
  }

  @Override
  public void forEachKey(Consumer<Long> sink) {
    select("", Set.of()).keySet().forEach(sink);
  }

  private Map<Long, Item> select(String where, Set<Long> parameters) {
    queries.increment();
    try (Connection connection = pool.getConnection();
        PreparedStatement select =
            connection.prepareStatement("SELECT id, body FROM item " + where)) {
      int index = 1;
      for (long parameter : parameters) {
        select.setLong(index++, parameter);
      }
      Map<Long, Item> found = new HashMap<>();
      ResultSet rows = select.executeQuery();
      while (rows.next()) {
        found.put(rows.getLong(1), Product.fromBytes(rows.getBytes(2)));
      }
      return found;
    } catch (SQLException e) {
      throw new IllegalStateException("A query on MariaDB failed", e);
    }
  }
}
