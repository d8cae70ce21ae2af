package dev.seawall.jdbc;

import static java.util.Objects.requireNonNull;

import dev.seawall.KeyScan;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Key scans for {@code knownKeys} that stream: drivers otherwise read a whole result into memory.
 * Give them a pool on the primary, since a replica may lack a key whose insertion was confirmed.
 *
 * <pre>{@code
 * builder.knownKeys(KeyScans.of(pool, "SELECT id FROM product", Long.class))
 * }</pre>
 */
public final class KeyScans {
  private static final int ROWS_PER_FETCH = 5_000;

  /** Makes a key from the current row. */
  @FunctionalInterface
  public interface KeyMapper<K> {
    /** Null skips the row. */
    @Nullable K map(ResultSet row) throws SQLException;
  }

  private KeyScans() {}

  /** Scans the first column of {@code query}, and skips nulls. */
  public static <K> KeyScan<K> of(DataSource pool, String query, Class<K> keyType) {
    requireNonNull(keyType, "keyType");
    return of(pool, query, row -> firstColumn(row, keyType));
  }

  /** Scans keys that {@code mapper} makes, such as records of several columns. */
  public static <K> KeyScan<K> of(DataSource pool, String query, KeyMapper<K> mapper) {
    requireNonNull(pool, "pool");
    requireNonNull(query, "query");
    requireNonNull(mapper, "mapper");
    return sink -> {
      // Not read-only, which a routing driver would take as leave to ask a replica.
      try (Borrowed borrowed = new Borrowed(pool)) {
        borrowed.readCommitted();
        // PostgreSQL streams only inside a transaction.
        borrowed.begin();
        String driver = borrowed.connection.getMetaData().getDriverName();
        if (driver.startsWith("H2")) {
          borrowed.setInSession("SET LAZY_QUERY_EXECUTION TRUE", "SET LAZY_QUERY_EXECUTION FALSE");
        }
        try (Statement statement = borrowed.connection.createStatement()) {
          // MySQL's own driver ignores every other size.
          statement.setFetchSize(driver.startsWith("MySQL") ? Integer.MIN_VALUE : ROWS_PER_FETCH);
          stream(statement, query, mapper, sink);
        }
      }
    };
  }

  private static <K> void stream(
      Statement statement, String query, KeyMapper<K> mapper, Consumer<K> sink)
      throws SQLException {
    try (ResultSet rows = statement.executeQuery(query)) {
      try {
        while (rows.next()) {
          K key = mapper.map(rows);
          if (key != null) {
            sink.accept(key);
          }
        }
      } catch (RuntimeException stopped) {
        // The drivers for MySQL and MariaDB would read all the remaining rows on closing, and
        // MySQL's cannot cancel a query whose rows have begun to arrive.
        statement.getConnection().abort(Runnable::run);
        throw stopped;
      }
    }
  }

  /** The typed getters convert between column types, where some drivers' getObject does not. */
  private static <K> @Nullable K firstColumn(ResultSet row, Class<K> type) throws SQLException {
    Object key;
    if (type == Long.class) {
      key = row.getLong(1);
    } else if (type == Integer.class) {
      key = row.getInt(1);
    } else if (type == String.class) {
      key = row.getString(1);
    } else {
      key = row.getObject(1, type);
    }
    return row.wasNull() ? null : type.cast(key);
  }
}
