package dev.seawall.demo;

import dev.seawall.demo.drill.Drill;
import dev.seawall.demo.drill.Scale;
import dev.seawall.demo.page.DrillPage;
import dev.seawall.demo.replay.Recording;
import dev.seawall.demo.stage.Database;
import dev.seawall.demo.stage.Redis;
import dev.seawall.demo.stage.Refusal;
import dev.seawall.demo.stage.Resources;
import dev.seawall.demo.stage.Stage;
import dev.seawall.demo.stage.Stop;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.springframework.core.NestedExceptionUtils;

/**
 * The command line. It exits with 1 if Seawall did badly or the run broke off, and 2 for bad input.
 */
public final class Demo {
  private static final Duration CLEAN_UP_WITHIN = Duration.ofSeconds(60);

  private Demo() {}

  public static void main(String[] arguments) {
    Stop stop = new Stop();
    CompletableFuture<Integer> status = new CompletableFuture<>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> awaitCleanUp(stop, status)));
    try {
      status.complete(run(arguments, stop));
    } finally {
      // After an Error too, or the hook would wait for nothing.
      status.complete(1);
    }
    System.exit(status.join());
  }

  /** On Ctrl-C and SIGTERM the main thread unwinds as usual, while this holds the JVM open. */
  private static void awaitCleanUp(Stop stop, CompletableFuture<Integer> status) {
    if (!status.isDone()) {
      System.err.printf("%nStopping...%n");
      stop.request();
      status.completeOnTimeout(1, CLEAN_UP_WITHIN.toSeconds(), TimeUnit.SECONDS).join();
    }
  }

  private static int run(String[] arguments, Stop stop) {
    try {
      Optional<String> fault = run(Options.parse(arguments), stop);
      fault.ifPresent(what -> System.err.println("FAILED: Seawall had " + what + "."));
      return fault.isPresent() ? 1 : 0;
    } catch (Refusal e) {
      System.err.println(e.getMessage());
      return 2;
    } catch (RuntimeException e) {
      // Ctrl-C also reaches the demo's Redis, and whatever fails from that is no news.
      if (!stop.isRequested()) {
        System.err.printf(
            "%nThe demo broke off: %s%nRun it with --verbose for the log.%n",
            NestedExceptionUtils.getMostSpecificCause(e).getMessage());
      }
      return 1;
    }
  }

  private static Optional<String> run(Options options, Stop stop) {
    setUpLogging(options.verbose());
    Function<Stage, Optional<String>> task = prepare(options.task());
    String jdbc = options.jdbc();
    String uri = options.redis();
    try (Resources servers = new Resources()) {
      Database database = servers.add(jdbc == null ? Database.embedded() : Database.at(jdbc));
      Redis redis = servers.add(uri == null ? Redis.start() : Redis.at(uri));
      return task.apply(new Stage(database, redis, stop));
    }
  }

  private static void setUpLogging(boolean verbose) {
    System.setProperty("demo.log", verbose ? "INFO" : "OFF");
    // PostgreSQL's driver writes a URL that it cannot parse to this log. Spring routes it anew.
    java.util.logging.LogManager.getLogManager().reset();
  }

  /** Checks all that can be checked before a server is started. */
  private static Function<Stage, Optional<String>> prepare(Options.Task task) {
    if (task instanceof Options.Serve serve) {
      DrillPage.requireFree(serve.port());
      return stage -> serve(stage, serve.port());
    }
    if (task instanceof Options.ReplayTrace replay) {
      Path trace = replay.trace();
      Recording recording = trace == null ? Recording.zipf() : Recording.of(trace);
      return stage -> recording.replay(stage, System.out);
    }
    List<Drill> drills = ((Options.RunDrills) task).drills();
    return stage -> new Report(stage, Scale.FULL, System.out).run(drills);
  }

  private static Optional<String> serve(Stage stage, int port) {
    System.out.println("Starting the shop...");
    try (DrillPage page = new DrillPage(stage, Scale.FULL, port)) {
      System.out.printf(
          "%n  Drills     %s%n  Dashboard  %<sactuator/seawall%n  A product  %<sproducts/42%n%nCtrl-C stops it.%n",
          page.url());
      // Drills that are asked for meanwhile wait their turn.
      page.warmUp();
      page.serve();
    }
    return Optional.empty();
  }
}
