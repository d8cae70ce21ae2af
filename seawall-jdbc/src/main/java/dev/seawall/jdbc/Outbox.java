package dev.seawall.jdbc;

import static java.lang.System.Logger.Level.INFO;
import static java.util.Objects.requireNonNull;

import dev.seawall.Confirmation;
import dev.seawall.Seawall;
import dev.seawall.spi.Invalidation;
import dev.seawall.spi.NodeControl;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Makes invalidations as durable as the writes that cause them. They are inserted into a table in
 * the writer's own transaction, and deleted once delivered. Every node that runs an outbox delivers
 * the rows that are left, so a writer may be cut off from Redis, or die, and lose none.
 *
 * <pre>{@code
 * Outbox outbox = Outbox.builder(seawall, pool).start();
 * JdbcTransactions transactions = JdbcTransactions.of(outbox);
 * }</pre>
 *
 * <p>Close it before its node and its pool.
 */
public final class Outbox implements AutoCloseable {
  static final String DEFAULT_TABLE = "seawall_outbox";
  static final System.Logger LOG = System.getLogger(Outbox.class.getName());

  /**
   * The outbox, as this node sees it.
   *
   * @param waitingRows the namespace's rows at the last poll, counted up to 5,000
   * @param relayedRows the rows that this node has delivered in their writer's place
   * @param failing whether the last attempt to work on the table failed
   */
  public record Stats(int waitingRows, long relayedRows, boolean failing) {}

  private final Seawall seawall;
  private final DataSource pool;

  /** Null on a node without Redis. */
  private final @Nullable OutboxWorker worker;

  private Outbox(Seawall seawall, DataSource pool, @Nullable OutboxWorker worker) {
    this.seawall = seawall;
    this.pool = pool;
    this.worker = worker;
  }

  /** Starts to define the outbox of a node. {@code pool} must lead to the primary. */
  public static Builder builder(Seawall seawall, DataSource pool) {
    return new Builder(requireNonNull(seawall, "seawall"), requireNonNull(pool, "pool"));
  }

  /** The node that it was built for. */
  public Seawall seawall() {
    return seawall;
  }

  /** The pool that it was built with. */
  public DataSource dataSource() {
    return pool;
  }

  /** The state now. */
  public Stats stats() {
    return worker == null ? new Stats(0, 0, false) : worker.stats();
  }

  /** For an integration that runs transactions: the rows of one of them, none so far. */
  public Rows newRows() {
    return new Rows();
  }

  /**
   * Deletes the rows that this node has delivered and stops relaying, within 5 s. Transactions that
   * still commit leave their rows to other nodes.
   */
  @Override
  public void close() {
    if (worker != null) {
      worker.close();
    }
  }

  /** The rows of one transaction. For one thread at a time. */
  public final class Rows {
    private final List<Long> ids = new ArrayList<>(1);

    private Rows() {}

    /**
     * Records invalidations through the transaction's own connection.
     *
     * @throws OutboxException if that fails
     */
    public void insert(Connection connection, List<Invalidation> invalidations) {
      if (worker == null) {
        return;
      }
      try {
        ids.addAll(worker.table.insert(connection, Payload.encode(invalidations)));
      } catch (SQLException e) {
        throw new OutboxException(
            "The transaction cannot commit, as its invalidations could not be inserted into "
                + worker.table.name,
            e);
      }
    }

    /** Has the rows deleted if their delivery is confirmed. Otherwise a relay takes them on. */
    public void committed(Confirmation delivery) {
      if (worker != null && delivery == Confirmation.CONFIRMED) {
        worker.deleteSoon(ids);
      }
    }
  }

  /** The settings of an outbox. */
  public static final class Builder {
    private static final Pattern TABLE = Pattern.compile("([A-Za-z_]\\w*\\.)?[A-Za-z_]\\w*");

    private final Seawall seawall;
    private final DataSource pool;
    private String table = DEFAULT_TABLE;
    private boolean createTable = true;
    private Duration pollEvery = Duration.ofMillis(250);

    private Builder(Seawall seawall, DataSource pool) {
      this.seawall = seawall;
      this.pool = pool;
    }

    /**
     * The table, which namespaces may share. The default is {@code seawall_outbox}. Put a schema in
     * front of it if your connections switch between schemas.
     */
    public Builder table(String table) {
      this.table = requireNonNull(table, "table").strip();
      if (!TABLE.matcher(this.table).matches()) {
        throw new IllegalArgumentException(
            "table must be 'name' or 'schema.name', unquoted and of letters, digits and '_', but was '%s'"
                .formatted(table));
      }
      return this;
    }

    /**
     * Whether {@link #start} creates the table if it is missing. The default is true. Turn it off
     * if migrations own your schema.
     */
    public Builder createTable(boolean createTable) {
      this.createTable = createTable;
      return this;
    }

    /**
     * How often this node looks for rows that were left behind. The default is 250 ms. Raise it for
     * a fleet of hundreds; a row is then relayed within two such intervals.
     */
    public Builder pollEvery(Duration interval) {
      if (requireNonNull(interval, "pollEvery").compareTo(Duration.ofMillis(10)) < 0
          || interval.compareTo(Duration.ofHours(1)) > 0) {
        throw new IllegalArgumentException(
            "pollEvery must be between 10 ms and 1 h, but was " + interval);
      }
      pollEvery = interval;
      return this;
    }

    /**
     * Checks the table and starts relaying. On a node without Redis the outbox does nothing: that
     * node has nobody to deliver to, and must not take the rows of nodes that have.
     *
     * @throws OutboxException if the database is unreachable or the table cannot be used
     */
    public Outbox start() {
      NodeControl node = seawall.control();
      if (!node.usesRedis()) {
        LOG.log(INFO, "The outbox stays idle, as this node runs without Redis");
        return new Outbox(seawall, pool, null);
      }
      OutboxTable opened = OutboxTable.open(pool, table, node.namespace(), createTable);
      OutboxWorker worker = new OutboxWorker(seawall, opened, pollEvery);
      worker.start();
      return new Outbox(seawall, pool, worker);
    }
  }
}
