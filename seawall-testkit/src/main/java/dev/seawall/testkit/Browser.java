package dev.seawall.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import org.openqa.selenium.remote.CommandInfo;
import org.openqa.selenium.remote.HttpCommandExecutor;
import org.openqa.selenium.remote.RemoteExecuteMethod;
import org.openqa.selenium.remote.RemoteWebDriver;
import org.openqa.selenium.remote.http.HttpClient;
import org.openqa.selenium.remote.http.HttpMethod;

/**
 * A headless Chromium that reaches loopback and nothing else. A module that uses it declares {@code
 * selenium-chrome-driver} for its tests.
 *
 * <p>The programs are {@code SEAWALL_CHROMIUM} and {@code SEAWALL_CHROMEDRIVER}, or else those on
 * the PATH. The kit starts the driver itself, so Selenium never looks for one or downloads one.
 */
public final class Browser implements AutoCloseable {
  private static final String DEVTOOLS = "devtools";

  private final Workspace workspace;
  private final RemoteWebDriver driver;
  private int port;

  private Browser(Workspace workspace) throws IOException {
    this.workspace = workspace;
    String program = program("SEAWALL_CHROMEDRIVER", "chromedriver");
    workspace.startServer(
        () -> {
          port = Ports.free();
          // Chromium leaves files in the temporary directory when it is killed.
          return List.of("env", "TMPDIR=" + workspace.directory(), program, "--port=" + port);
        },
        Pattern.compile("started successfully"));
    var commands =
        Map.of(DEVTOOLS, new CommandInfo("/session/:sessionId/goog/cdp/execute", HttpMethod.POST));
    var address = URI.create("http://" + Ports.HOST + ":" + port).toURL();
    HttpClient client = HttpClient.Factory.createDefault().createClient(address);
    driver = new RemoteWebDriver(new HttpCommandExecutor(client, commands, address), options());
  }

  /** Starts one with an empty profile, 1280 by 900 pixels, in the light scheme. */
  public static Browser start() {
    Workspace workspace = new Workspace("browser");
    try {
      return new Browser(workspace).size(1280, 900).dark(false);
    } catch (IOException | RuntimeException e) {
      workspace.close();
      throw new IllegalStateException("Chromium did not start: " + e.getMessage(), e);
    }
  }

  private ChromeOptions options() throws IOException {
    ChromeOptions options = new ChromeOptions();
    options.setBinary(program("SEAWALL_CHROMIUM", "chromium", "chromium-browser", "google-chrome"));
    options.addArguments(
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--disable-dev-shm-usage",
        "--no-first-run",
        "--no-proxy-server",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--hide-scrollbars",
        "--disable-lcd-text",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE " + Ports.HOST,
        "--user-data-dir=" + workspace.file("profile"));
    // Chromium refuses to run its sandbox as root.
    if (Files.getAttribute(workspace.directory(), "unix:uid").equals(0)) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability(ChromeOptions.LOGGING_PREFS, Map.of(LogType.BROWSER, "ALL"));
    return options;
  }

  private static String program(String setting, String... names) {
    String given = System.getenv(setting);
    if (given != null && !given.isBlank()) {
      return given;
    }
    List<String> path = List.of(System.getenv("PATH").split(File.pathSeparator, -1));
    return Stream.of(names)
        .flatMap(name -> path.stream().map(directory -> Path.of(directory, name)))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    names[0] + " is not on PATH. Set " + setting + ", or run scripts/test"))
        .toString();
  }

  /** Opens pages, finds elements and runs scripts. */
  public RemoteWebDriver driver() {
    return driver;
  }

  /** Sets the viewport, in CSS pixels. Unlike a window, it can be as narrow as a phone. */
  public Browser size(int width, int height) {
    return devTools(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  /** Sets the colour scheme that the user prefers. */
  public Browser dark(boolean dark) {
    var scheme = Map.of("name", "prefers-color-scheme", "value", dark ? "dark" : "light");
    return devTools("Emulation.setEmulatedMedia", Map.of("features", List.of(scheme)));
  }

  /** Sends a command of the DevTools protocol. */
  public Browser devTools(String command, Map<String, ?> parameters) {
    new RemoteExecuteMethod(driver).execute(DEVTOOLS, Map.of("cmd", command, "params", parameters));
    return this;
  }

  /** The console's errors since the last call: exceptions, failed requests and policy breaches. */
  public List<String> errors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .toList();
  }

  /** Writes the viewport as a PNG, and makes the file's directory if it is missing. */
  public void screenshot(Path file) {
    try {
      Files.createDirectories(file.toAbsolutePath().getParent());
      Files.write(file, driver.getScreenshotAs(OutputType.BYTES));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try (workspace) {
      driver.quit();
    }
  }
}
