package dev.seawall.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * PostgreSQL. {@code initdb} and {@code postgres} come from the path or from Debian's {@code
 * /usr/lib/postgresql}. They refuse to run as root, so under root they run as {@code nobody}.
 */
public final class PostgresServer extends DatabaseServer {
  /** The name of the database that {@link #jdbcUrl} selects. */
  public static final String DATABASE = "postgres";

  private final List<String> options;

  private PostgresServer(List<String> options) {
    super("postgres", "ready to accept connections");
    this.options = options;
  }

  /**
   * Starts a server.
   *
   * @param options as on the command line: {@code "--wal_level=logical"}
   */
  public static PostgresServer start(String... options) {
    PostgresServer server = new PostgresServer(List.of(options));
    server.launch();
    return server;
  }

  @Override
  void initialize() {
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

  @Override
  List<String> serverCommand() {
    List<String> all =
        new ArrayList<>(
            List.of(
                "--listen_addresses=" + Ports.HOST,
                "--port=" + port(),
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
        List.of(programs().resolve(program).toString(), "-D", workspace.file("data").toString()));
    command.addAll(extra);
    return command;
  }

  @Override
  String jdbcUrl(int port) {
    return "jdbc:postgresql://%s:%d/%s?user=%s&password=%s"
        .formatted(Ports.HOST, port, DATABASE, USER, PASSWORD);
  }

  @Override
  void crash(ChildProcess server) {
    // SIGKILL would leave a shared memory segment behind, and backends that block a restart.
    server.signal("QUIT");
    server.awaitExit();
  }
}
