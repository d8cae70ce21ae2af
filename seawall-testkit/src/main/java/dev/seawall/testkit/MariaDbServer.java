package dev.seawall.testkit;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * MariaDB. {@code mariadb-install-db} and {@code mariadbd} come from the path or from {@code
 * /usr/sbin}.
 *
 * <p>If the system property {@code seawall.mysql.server} names MySQL's {@code mysqld}, that runs
 * instead.
 */
public final class MariaDbServer extends DatabaseServer {
  /** The name of the database that {@link #jdbcUrl} selects. */
  public static final String DATABASE = "seawall";

  private static final String MYSQLD = System.getProperty("seawall.mysql.server", "");

  private final List<String> options;

  private MariaDbServer(List<String> options) {
    super("mariadb", "ready for connections");
    this.options = options;
  }

  /**
   * Starts a server.
   *
   * @param options as on the command line: {@code "--max-connections=500"}
   */
  public static MariaDbServer start(String... options) {
    MariaDbServer server = new MariaDbServer(List.of(options));
    server.launch();
    return server;
  }

  /** Returns whether servers are MySQL and not MariaDB. */
  public static boolean isMySql() {
    return !MYSQLD.isEmpty();
  }

  @Override
  void initialize() {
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
  }

  @Override
  List<String> serverCommand() {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--bind-address=" + Ports.HOST,
                "--port=" + port(),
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
                // At start it deletes the temporary tables that it finds, even another server's.
                "--tmpdir=" + workspace.directory(),
                "--skip-name-resolve",
                isMySql() ? "--innodb-redo-log-capacity=32M" : "--innodb-log-file-size=16M",
                "--innodb-flush-log-at-trx-commit=2"));
    if (ROOT) {
      command.add("--user=root");
    }
    command.addAll(extra);
    return command;
  }

  @Override
  String jdbcUrl(int port) {
    return "jdbc:mariadb://%s:%d/%s?user=%s&password=%s"
            .formatted(Ports.HOST, port, DATABASE, USER, PASSWORD)
        + (isMySql() ? "&allowPublicKeyRetrieval=true" : "");
  }

  @Override
  void crash(ChildProcess server) {
    server.kill();
  }
}
