package dev.seawall.cdc.internal.relay;

import dev.seawall.cdc.internal.source.Sql;
import dev.seawall.cdc.internal.source.Terms;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The feed's row in the database. It is written over the connection that holds the lock, so a
 * reader that has lost the role cannot write it.
 */
final class Ledger {
  static final String READER = "reader";
  static final String BEAT = "beat";

  private static final String FORMAT = "1";
  private static final String TABLE = Terms.STATE_TABLE;
  private static final Set<String> NO_SUCH_TABLE = Set.of("42S02", "42P01");
  private static final String CREATE =
      "CREATE TABLE IF NOT EXISTS "
          + TABLE
          + " (feed VARCHAR(63) PRIMARY KEY, format_version INT NOT NULL, log_position TEXT,"
          + " mappings TEXT, gaps BIGINT NOT NULL, reader BIGINT, beat BIGINT,"
          + " fresh_at_millis BIGINT, lag_micros BIGINT)";

  /**
   * The row.
   *
   * @param position null until a first one is safe, and after a gap
   * @param coverage the mappings whose changes are delivered up to that position
   * @param gaps how often the position was lost
   * @param freshness null until a heartbeat has been delivered
   */
  record State(
      @Nullable String position, String coverage, long gaps, @Nullable Freshness freshness) {
    static final State BLANK = new State(null, "", 0, null);
  }

  private final Connection control;
  private final String feed;
  private final String now;

  Ledger(Connection control, String feed, String nowMillis) {
    this.control = control;
    this.feed = feed;
    now = nowMillis;
  }

  /** Null if the table or the row is missing. */
  @Nullable State read() throws SQLException {
    List<List<String>> rows = select();
    if (rows == null || rows.isEmpty()) {
      return null;
    }
    List<String> row = rows.get(0);
    if (!row.get(0).equals(FORMAT)) {
      throw new IllegalStateException(
          "Row '%s' of %s has format %s, and this version of Seawall reads format %s. Upgrade it, or stop all nodes and delete the row."
              .formatted(feed, TABLE, row.get(0), FORMAT));
    }
    Freshness freshness =
        row.get(4).isEmpty()
            ? null
            : new Freshness(
                System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(Long.parseLong(row.get(4))),
                TimeUnit.MICROSECONDS.toNanos(Long.parseLong(row.get(5))));
    return new State(
        row.get(1).isEmpty() ? null : row.get(1),
        row.get(2),
        Long.parseLong(row.get(3)),
        freshness);
  }

  private @Nullable List<List<String>> select() throws SQLException {
    try {
      return Sql.run(
          control,
          "SELECT format_version, log_position, mappings, gaps, %s - fresh_at_millis, lag_micros FROM %s WHERE feed = ?"
              .formatted(now, TABLE),
          feed);
    } catch (SQLException e) {
      if (e.getSQLState() != null && NO_SUCH_TABLE.contains(e.getSQLState())) {
        return null;
      }
      throw e;
    }
  }

  State readOrCreate() throws SQLException {
    State state = read();
    if (state != null) {
      return state;
    }
    // Even with IF NOT EXISTS it needs a privilege, which the user may lack.
    if (select() == null) {
      Sql.run(control, CREATE);
    }
    Sql.run(
        control,
        "INSERT INTO %s (feed, format_version, gaps) VALUES (?, %s, 0)".formatted(TABLE, FORMAT),
        feed);
    return State.BLANK;
  }

  /** Writes a heartbeat, and with it what has been achieved since the last. */
  void beat(
      long reader, long beat, @Nullable String position, String coverage, @Nullable Freshness fresh)
      throws SQLException {
    String columns = "reader = ?, beat = ?";
    List<Object> values = new ArrayList<>(List.of(reader, beat));
    if (position != null) {
      columns += ", log_position = ?, mappings = ?";
      values.addAll(List.of(position, coverage));
    }
    if (fresh != null) {
      columns += ", fresh_at_millis = " + now + " - ?, lag_micros = ?";
      values.add(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - fresh.writtenAt()));
      values.add(TimeUnit.NANOSECONDS.toMicros(fresh.tookNanos()));
    }
    values.add(feed);
    Sql.run(control, "UPDATE " + TABLE + " SET " + columns + " WHERE feed = ?", values.toArray());
  }

  /** Whoever reads next takes a new position and clears every cache, even if this node dies. */
  void recordGap() throws SQLException {
    Sql.run(
        control,
        "UPDATE "
            + TABLE
            + " SET log_position = NULL, mappings = NULL, gaps = gaps + 1 WHERE feed = ?",
        feed);
  }

  void delete() throws SQLException {
    if (select() != null) {
      Sql.run(control, "DELETE FROM " + TABLE + " WHERE feed = ?", feed);
    }
  }
}
