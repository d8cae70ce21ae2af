package dev.seawall.bench;

import dev.seawall.bench.contender.Entrant;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The JDKs, and what Maven has left in the modules' {@code target} folders.
 *
 * @param home the folder {@code seawall-bench}
 * @param newestJava the java binary of the newest JDK on this machine, for virtual threads
 */
record Build(Path home, Path newestJava, int newestJavaVersion) {
  /** As {@code scripts/bench} passes it. */
  static Build fromProperties() {
    return new Build(
        Path.of(System.getProperty("bench.home")),
        Path.of(System.getProperty("bench.newestJava")),
        Integer.parseInt(System.getProperty("bench.newestJavaVersion")));
  }

  boolean hasVirtualThreads() {
    return newestJavaVersion >= 21;
  }

  /** The java binary of this JVM. */
  Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  String classpath(Entrant entrant) throws IOException {
    Path target = home.resolve(entrant.module()).resolve("target");
    return target.resolve("classes")
        + File.pathSeparator
        + Files.readString(target.resolve("classpath.txt")).strip();
  }
}
