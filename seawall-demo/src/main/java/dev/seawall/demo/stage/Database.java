package dev.seawall.demo.stage;

import static java.util.Objects.requireNonNullElse;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Embedded H2, or the database at the user's URL. */
public final class Database implements AutoCloseable {
  private static final int LOGIN_SECONDS = 15;
  private static final Pattern KNOWN = Pattern.compile("jdbc:(h2|mariadb|postgresql):");
  private static final Pattern H2_IN_THIS_JVM = Pattern.compile("jdbc:h2:(?!tcp:|ssl:)");
  private static final Pattern LOGIN_BEFORE_HOST = Pattern.compile("//[^?;=]*@");
  private static final Pattern PASSWORD = Pattern.compile("(?i)(?:password\\d?|pwd)=([^&;]+)");
  private static final String EXAMPLE =
      "'jdbc:postgresql://host:5432/database?user=me&password=secret'";

  private final String url;
  private final String title;

  /** A database in memory lasts as long as one connection to it does. */
  private final Connection anchor;

  private Database(String url, String whose) {
    this.url = url;
    // Most drivers would wait for ever at a port that accepts and says nothing.
    FutureTask<Connection> login = new FutureTask<>(this::connect);
    Thread thread = new Thread(login, "database-login");
    thread.setDaemon(true);
    thread.start();
    try {
      anchor = login.get(LOGIN_SECONDS, TimeUnit.SECONDS);
      title = whose + " " + anchor.getMetaData().getDatabaseProductName();
    } catch (ExecutionException e) {
      throw unreachable(requireNonNullElse(e.getCause(), e));
    } catch (TimeoutException e) {
      throw unreachable(new TimeoutException("no answer within " + LOGIN_SECONDS + " s."));
    } catch (SQLException | InterruptedException e) {
      throw unreachable(e);
    }
  }

  private Refusal unreachable(Throwable cause) {
    return refusal(
        "Cannot connect to the database",
        cause,
        "Check that it runs, and that --jdbc is like " + EXAMPLE);
  }

  public static Database embedded() {
    return new Database(
        outlivingExit("jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=30000"), "embedded");
  }

  /** MySQL is reached with MariaDB's driver. */
  public static Database at(String given) {
    String url = given.strip().replaceFirst("^jdbc:mysql:", "jdbc:mariadb:");
    if (!KNOWN.matcher(url).lookingAt()) {
      throw new Refusal(
          "--jdbc must start with jdbc:h2:, jdbc:mariadb:, jdbc:mysql: or jdbc:postgresql:, as in "
              + EXAMPLE);
    }
    if (LOGIN_BEFORE_HOST.matcher(url).find()) {
      throw new Refusal(
          "--jdbc takes the user and the password after the database, as in " + EXAMPLE);
    }
    return new Database(outlivingExit(url), "your");
  }

  /** On Ctrl-C, H2 would close by itself before the tables are dropped. A shared file must. */
  private static String outlivingExit(String url) {
    boolean settable = url.matches("jdbc:h2:(?i)(?!.*(DB_CLOSE_ON_EXIT|AUTO_SERVER)).*");
    return settable ? url + ";DB_CLOSE_ON_EXIT=FALSE" : url;
  }

  String url() {
    return url;
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(url);
  }

  /** Drivers quote the URL, or parts of it, so their exception goes no further than this. */
  Refusal refusal(String what, Throwable cause, String remedy) {
    String reason = String.valueOf(cause.getMessage()).replace(url, "(not shown)");
    for (Matcher password = PASSWORD.matcher(url); password.find(); ) {
      reason = reason.replace(password.group(1), "***");
    }
    return new Refusal("%s: %s%n%s".formatted(what, reason.lines().findFirst().orElse(""), remedy));
  }

  @Override
  public void close() throws SQLException {
    try (anchor;
        Statement statement = anchor.createStatement()) {
      // H2 writes its file late, or when the last connection closes. A pool cannot close one that
      // is in use, so the dropped tables could come back.
      if (H2_IN_THIS_JVM.matcher(url).lookingAt()) {
        statement.execute("CHECKPOINT");
      }
    }
  }

  @Override
  public String toString() {
    return title;
  }
}
