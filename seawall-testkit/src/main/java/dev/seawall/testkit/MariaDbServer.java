package dev.seawall.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A real MariaDB on a free loopback port, with one empty database. It trades durability for speed.
 * {@code mariadb-install-db} and {@code mariadbd} come from the path or from {@code /usr/sbin}.
 *
 * <p>If the system property {@code seawall.mysql.server} names MySQL's {@code mysqld}, that runs
 * instead.
 */
public final class MariaDbServer implements AutoCloseable {
  /** The name of the database that {@link #jdbcUrl} selects. */
  public static final String DATABASE = "seawall";

  /** A user with every privilege. */
  public static final String USER = "seawall";

  /** The password of {@link #USER}. */
  public static final String PASSWORD = "seawall";

  private static final String MYSQLD = System.getProperty("seawall.mysql.server", "");
  private static final Pattern READY = Pattern.compile("ready for connections");

  private final Workspace workspace = new Workspace("mariadb");
  private final List<String> options;
  private int port;
  private ChildProcess process;

  private MariaDbServer(List<String> options) {
    this.options = options;
    try {
      workspace.write(
          "init.sql",
          """
          CREATE DATABASE IF NOT EXISTS %1$s CHARACTER SET utf8mb4;
          CREATE USER IF NOT EXISTS '%2$s'@'%4$s' IDENTIFIED BY '%3$s';
          GRANT ALL ON *.* TO '%2$s'@'%4$s' WITH GRANT OPTION;
          """
              .formatted(DATABASE, USER, PASSWORD, Ports.HOST));
      workspace.run(
          isMySql()
              ? command(MYSQLD, List.of("--initialize-insecure"))
              : command("mariadb-install-db", List.of("--skip-test-db")));
      process =
          workspace.startServer(
              () -> {
                port = Ports.free();
                return serverCommand();
              },
              READY);
    } catch (RuntimeException e) {
      workspace.close();
      throw e;
    }
  }

  /**
   * Starts a server.
   *
   * @param options as on the command line: {@code "--max-connections=500"}
   */
  public static MariaDbServer start(String... options) {
    return new MariaDbServer(List.of(options));
  }

  /** Returns whether servers are MySQL and not MariaDB. */
  public static boolean isMySql() {
    return !MYSQLD.isEmpty();
  }

  private List<String> serverCommand() {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--bind-address=" + Ports.HOST,
                "--port=" + port,
                // Relative, since a socket's path may be only about 100 characters long.
                "--socket=mariadb.sock",
                "--init-file=" + workspace.file("init.sql")));
    all.addAll(options);
    if (isMySql()) {
      all.add("--mysqlx=OFF");
      return command(MYSQLD, all);
    }
    Path debian = Path.of("/usr/sbin/mariadbd");
    return command(Files.isExecutable(debian) ? debian.toString() : "mariadbd", all);
  }

  private List<String> command(String program, List<String> extra) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program,
                "--no-defaults",
                "--datadir=" + workspace.file("data"),
                // A server that starts deletes the temporary tables that it finds, even another
                // server's.
                "--tmpdir=" + workspace.directory(),
                "--skip-name-resolve",
                isMySql() ? "--innodb-redo-log-capacity=32M" : "--innodb-log-file-size=16M",
                "--innodb-flush-log-at-trx-commit=2"));
    if ("root".equals(System.getProperty("user.name"))) {
      command.add("--user=root");
    }
    command.addAll(extra);
    return command;
  }

  /** Returns the port for clients. */
  public int port() {
    return port;
  }

  /** Returns a URL for MariaDB's driver, with the credentials in it. */
  public String jdbcUrl() {
    return jdbcUrl(port);
  }

  /** Returns the URL that leads through a proxy in front of this server. */
  public String jdbcUrl(FaultProxy proxy) {
    return jdbcUrl(proxy.port());
  }

  private static String jdbcUrl(int port) {
    return "jdbc:mariadb://"
        + Ports.HOST
        + ":"
        + port
        + "/"
        + DATABASE
        + "?user="
        + USER
        + "&password="
        + PASSWORD
        + (isMySql() ? "&allowPublicKeyRetrieval=true" : "");
  }

  /** Ends the process with SIGKILL. Committed transactions survive that. */
  public void kill() {
    process.kill();
  }

  /** Starts again on the same port with the same files, after a {@link #kill} if still alive. */
  public void restart() {
    kill();
    process = workspace.startServer(this::serverCommand, READY);
  }

  @Override
  public void close() {
    workspace.close();
  }
}
