package dev.seawall.cdc.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JDBC URL taken apart, with the credentials. Nothing that it prints holds them. */
public final class Database {
  private static final Pattern URL =
      Pattern.compile(
          "jdbc:(mysql|mariadb|postgresql)://(\\[[^\\]]+]|[^\\[\\]/:?,@()]+)(?::(\\d{1,5}))?"
              + "/([^/?]+)(?:\\?(.*))?");

  private static final Pattern BAD_ESCAPE = Pattern.compile("%(?!\\p{XDigit}{2})");

  private final String url;
  private final Matcher parts;
  private final Map<String, String> given;
  private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** Credentials in the URL come first, as they do for the drivers. */
  public Database(String url, @Nullable String user, @Nullable String password) {
    this.url = url.strip();
    parts = URL.matcher(this.url);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "The change feed needs a URL of the form jdbc:mysql://host:port/database, or the same"
              + " with mariadb or postgresql. Name one host, which leads straight to the primary.");
    }
    given =
        Map.of(
            "user",
            Objects.requireNonNullElse(user, ""),
            "password",
            Objects.requireNonNullElse(password, ""));
    for (String option : Objects.requireNonNullElse(parts.group(5), "").split("&", -1)) {
      String[] pair = option.split("=", 2);
      options.put(pair[0], pair.length == 1 ? "true" : pair[1]);
    }
  }

  /** One of {@code mysql}, {@code mariadb} and {@code postgresql}. */
  public String driver() {
    return parts.group(1);
  }

  public String host() {
    return parts.group(2);
  }

  public int portOr(int usual) {
    return parts.group(3) == null ? usual : Integer.parseInt(parts.group(3));
  }

  public String name() {
    return parts.group(4);
  }

  /** The value of an option as the URL spells it, or an empty string. */
  public String option(String name) {
    return options.getOrDefault(name, "");
  }

  /** The {@code user} or the {@code password}, as the driver understands it. */
  public String credential(String name) {
    String inUrl = options.get(name);
    if (inUrl == null) {
      return given.getOrDefault(name, "");
    }
    if (driver().equals("mariadb")) {
      return inUrl;
    }
    // The decoder's own error would quote a part of it.
    if (BAD_ESCAPE.matcher(inUrl).find()) {
      throw new IllegalStateException(
          "The " + name + " in the change feed's URL has a lone %. Write it as %25.");
    }
    return URLDecoder.decode(driver().equals("mysql") ? inUrl.replace("+", "%2B") : inUrl, UTF_8);
  }

  /** Connects through the application's driver. */
  public Connection connect(Map<String, String> settings) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(settings);
    for (String name : List.of("user", "password")) {
      if (!credential(name).isEmpty()) {
        properties.put(name, credential(name));
      }
    }
    Driver driver;
    try {
      // Unlike getConnection, this never puts the URL into its message.
      driver = DriverManager.getDriver(url);
    } catch (SQLException e) {
      throw new IllegalStateException(
          "No JDBC driver takes the change feed's jdbc:%s URL. Add the driver, or correct the URL."
              .formatted(driver()),
          e);
    }
    return driver.connect(url, properties);
  }
}
