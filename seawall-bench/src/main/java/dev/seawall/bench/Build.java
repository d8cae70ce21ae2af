package dev.seawall.bench;

import dev.seawall.bench.contender.Entrant;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * What Maven has left in the modules' {@code target} folders.
 *
 * @param home the folder {@code seawall-bench}
 */
record Build(Path home) {
  String classpath(Entrant entrant) throws IOException {
    Path target = home.resolve(entrant.module()).resolve("target");
    return target.resolve("classes")
        + File.pathSeparator
        + Files.readString(target.resolve("classpath.txt")).strip();
  }
}
