package dev.seawall.testkit;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A real database server on a free loopback port, with one empty database. It trades durability for
 * speed.
 */
public abstract sealed class DatabaseServer implements AutoCloseable
    permits MariaDbServer, PostgresServer {
  /** A user with every privilege. */
  public static final String USER = "seawall";

  /** The password of {@link #USER}. */
  public static final String PASSWORD = "seawall";

  static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  final Workspace workspace;

  private final Pattern ready;
  private int port;

  @SuppressWarnings("NullAway.Init") // Every server is launched before it is handed out.
  private ChildProcess process;

  DatabaseServer(String name, String readyLine) {
    workspace = new Workspace(name);
    ready = Pattern.compile(readyLine);
  }

  /** Creates the data directory. */
  abstract void initialize();

  /** The command that serves on {@link #port}. */
  abstract List<String> serverCommand();

  abstract String jdbcUrl(int port);

  /** Ends a running server as a crash would. */
  abstract void crash(ChildProcess server);

  final void launch() {
    try {
      initialize();
      process =
          workspace.startServer(
              () -> {
                port = Ports.free();
                return serverCommand();
              },
              ready);
    } catch (RuntimeException e) {
      workspace.close();
      throw e;
    }
  }

  /** Returns the port for clients. */
  public final int port() {
    return port;
  }

  /** Returns a URL for the server's own driver, with the credentials in it. */
  public final String jdbcUrl() {
    return jdbcUrl(port);
  }

  /** Returns the URL that leads through a proxy in front of this server. */
  public final String jdbcUrl(FaultProxy proxy) {
    return jdbcUrl(proxy.port());
  }

  /** Ends every process at once, as a crash would. Committed transactions survive that. */
  public final void kill() {
    if (process.isAlive()) {
      crash(process);
    }
  }

  /** Starts again on the same port with the same files, after a {@link #kill} if still alive. */
  public final void restart() {
    kill();
    process = workspace.startServer(this::serverCommand, ready);
  }

  @Override
  public final void close() {
    try (workspace) {
      kill();
    }
  }
}
