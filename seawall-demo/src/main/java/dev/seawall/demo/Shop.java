package dev.seawall.demo;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** The products, in an embedded H2 database that counts its read queries. */
final class Shop implements AutoCloseable {
  /** As many as Seawall's guard admits by default, and as many again for writes. */
  private static final int CONNECTIONS = 32;

  private final HikariDataSource pool = new HikariDataSource();
  private final LongAdder queries = new LongAdder();

  /** Has a product for each of {@code ids}, which may repeat. */
  Shop(long[] ids) throws SQLException {
    pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=30000");
    pool.setMaximumPoolSize(CONNECTIONS);
    try (Connection connection = pool.getConnection();
        var create = connection.createStatement()) {
      create.execute(
          "CREATE TABLE product (id BIGINT PRIMARY KEY, version BIGINT, description VARCHAR)");
      try (var insert = connection.prepareStatement("INSERT INTO product VALUES (?, 1, ?)")) {
        for (long id : Arrays.stream(ids).distinct().toArray()) {
          insert.setLong(1, id);
          insert.setString(2, ("Harbour lantern no. " + id + ". ").repeat(7));
          insert.addBatch();
        }
        insert.executeBatch();
      }
    }
  }

  @Nullable Product find(long id) {
    queries.increment();
    return run("SELECT * FROM product WHERE id = ?", id).get(id);
  }

  Map<Long, Product> findAll(Set<Long> ids) {
    queries.increment();
    return run("SELECT * FROM product WHERE id = ANY(?)", ids.toArray(Long[]::new));
  }

  /** Commits a change to the product, and returns its new version. */
  long change(long id) {
    String sql =
        "SELECT * FROM FINAL TABLE (UPDATE product SET version = version + 1 WHERE id = ?)";
    return run(sql, id).values().iterator().next().version();
  }

  long queries() {
    return queries.sum();
  }

  private Map<Long, Product> run(String sql, Object parameter) {
    try (Connection connection = pool.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setObject(1, parameter);
      Map<Long, Product> found = new HashMap<>();
      ResultSet rows = statement.executeQuery();
      while (rows.next()) {
        long id = rows.getLong(1);
        found.put(id, new Product(id, rows.getLong(2), rows.getString(3)));
      }
      return found;
    } catch (SQLException e) {
      throw new IllegalStateException("A query on H2 failed", e);
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
