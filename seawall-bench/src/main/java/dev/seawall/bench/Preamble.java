package dev.seawall.bench;

import static java.util.stream.Collectors.joining;

import com.sun.management.OperatingSystemMXBean;
import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.trial.Effort;
import dev.seawall.testkit.RedisServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The hardware and versions of a run, and how to read its tables. */
final class Preamble {
  private static final Pattern LIBRARY =
      Pattern.compile(
          "(caffeine|lettuce-core|jetcache-core|redisson|spring-data-redis|jmh-core)"
              + "-(\\d[\\w.]*)\\.jar");

  private Preamble() {}

  static String of(Options options, Build build) throws IOException {
    var system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    StringBuilder text = new StringBuilder();
    text.append(
        "- Machine: %d cores of %s, %d GiB, %s %s\n"
            .formatted(
                system.getAvailableProcessors(),
                processor(),
                Math.round(system.getTotalMemorySize() / (double) (1 << 30)),
                system.getName(),
                system.getVersion()));
    text.append("- Java %s; %s, on loopback\n".formatted(Runtime.version(), redisVersion()));
    for (Entrant entrant :
        List.of(Entrant.SEAWALL, Entrant.JETCACHE, Entrant.REDISSON, Entrant.SPRING)) {
      String libraries =
          LIBRARY
              .matcher(build.classpath(entrant))
              .results()
              .map(jar -> jar.group(1) + " " + jar.group(2))
              .sorted()
              .collect(joining(", "));
      text.append("- %s's classpath: %s\n".formatted(entrant.label(), libraries));
    }
    text.append(
        """

        A cell is the median of its rounds, ± half their range. A ratio above 1 is in Seawall's \
        favour. The peers are JetCache, Redisson and Spring; cache-aside is written by hand on \
        Lettuce. Values are 200 bytes and keys are `Long`s.
        """);
    if (options.effort() == Effort.QUICK) {
      text.append("\n**A quick run, with a hundredth of the keys: its figures mean nothing.**\n");
    }
    return text.toString();
  }

  private static String processor() throws IOException {
    Path cpuInfo = Path.of("/proc/cpuinfo");
    List<String> lines = Files.isReadable(cpuInfo) ? Files.readAllLines(cpuInfo) : List.of();
    return lines.stream()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }

  private static String redisVersion() {
    try (RedisServer redis = RedisServer.start()) {
      return "Redis " + redis.info("server").get("redis_version");
    }
  }
}
