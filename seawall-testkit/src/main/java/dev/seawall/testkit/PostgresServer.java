package dev.seawall.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A real PostgreSQL on a free loopback port, with one empty database. It trades durability for
 * speed. {@code initdb} and {@code postgres} come from the path or from Debian's {@code
 * /usr/lib/postgresql}. They refuse to run as root, so under root they run as {@code nobody}.
 */
public final class PostgresServer implements AutoCloseable {
  /** The name of the database that {@link #jdbcUrl} selects. */
  public static final String DATABASE = "postgres";

  /** A superuser. */
  public static final String USER = "seawall";

  /** The password of {@link #USER}. */
  public static final String PASSWORD = "seawall";

  private static final Pattern READY = Pattern.compile("ready to accept connections");
  private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  private final Path programs = programs();
  private final Workspace workspace = new Workspace("postgres");
  private final List<String> options;
  private int port;
  private ChildProcess process;

  private PostgresServer(List<String> options) {
    this.options = options;
    try {
      workspace.write("password", PASSWORD);
      if (ROOT) {
        workspace.run(List.of("chown", "-R", "nobody", workspace.directory().toString()));
      }
      workspace.run(
          command(
              "initdb",
              List.of(
                  "--username=" + USER,
                  "--pwfile=" + workspace.file("password"),
                  "--auth=scram-sha-256",
                  "--encoding=UTF8",
                  "--locale=C",
                  "--no-sync")));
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
   * @param options as on the command line: {@code "--wal_level=logical"}
   */
  public static PostgresServer start(String... options) {
    return new PostgresServer(List.of(options));
  }

  private static Path programs() {
    File[] debian = new File("/usr/lib/postgresql").listFiles();
    return Stream.concat(
            Stream.of(System.getenv("PATH").split(File.pathSeparator, -1)).map(Path::of),
            Stream.of(debian == null ? new File[0] : debian)
                .map(version -> version.toPath().resolve("bin"))
                .sorted(Comparator.reverseOrder()))
        .filter(directory -> Files.isExecutable(directory.resolve("initdb")))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Cannot find initdb. Install PostgreSQL, or run the tests with scripts/test"));
  }

  private List<String> serverCommand() {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--listen_addresses=" + Ports.HOST,
                "--port=" + port,
                "--unix_socket_directories=",
                "--fsync=off",
                "--shared_buffers=32MB",
                // In the data directory, so that a killed server leaves nothing in /dev/shm.
                "--dynamic_shared_memory_type=mmap"));
    all.addAll(options);
    return command("postgres", all);
  }

  private List<String> command(String program, List<String> extra) {
    List<String> command = new ArrayList<>();
    if (ROOT) {
      // Unlike su, setpriv becomes the program, so signals reach it.
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    command.addAll(
        List.of(programs.resolve(program).toString(), "-D", workspace.file("data").toString()));
    command.addAll(extra);
    return command;
  }

  /** Returns the port for clients. */
  public int port() {
    return port;
  }

  /** Returns a URL for PostgreSQL's driver, with the credentials in it. */
  public String jdbcUrl() {
    return jdbcUrl(port);
  }

  /** Returns the URL that leads through a proxy in front of this server. */
  public String jdbcUrl(FaultProxy proxy) {
    return jdbcUrl(proxy.port());
  }

  private static String jdbcUrl(int port) {
    return "jdbc:postgresql://%s:%d/%s?user=%s&password=%s"
        .formatted(Ports.HOST, port, DATABASE, USER, PASSWORD);
  }

  /** Ends every process at once, as a crash would. Committed transactions survive that. */
  public void kill() {
    if (process.isAlive()) {
      // SIGKILL would leave a shared memory segment behind, and backends that block a restart.
      process.signal("QUIT");
      process.awaitExit();
    }
  }

  /** Starts again on the same port with the same files, after a {@link #kill} if still alive. */
  public void restart() {
    kill();
    process = workspace.startServer(this::serverCommand, READY);
  }

  @Override
  public void close() {
    try (workspace) {
      kill();
    }
  }
}
