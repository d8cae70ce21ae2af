package dev.seawall.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Supplier;
import javax.tools.ToolProvider;

/** One version of an application: a class {@code shop.App}, compiled into a loader of its own. */
record Deployment(Path classes, ClassLoader loader) {
  /** Compiles the members of App, which must define {@code Value} and {@code sample()}. */
  static Deployment of(Path parent, String members) throws IOException {
    Path directory = Files.createTempDirectory(parent, "app");
    Path source = directory.resolve("App.java");
    Files.writeString(
        source,
        """
        package shop;
        import java.util.*;
        public class App implements java.util.function.Supplier<Object> {
          public Object get() { return sample(); }
          %s
        }"""
            .formatted(members));
    String out = directory.toString();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-cp", out, "-d", out, source.toString()))
        .isZero();
    return load(directory);
  }

  private static Deployment load(Path classes) throws IOException {
    return new Deployment(classes, new URLClassLoader(new URL[] {classes.toUri().toURL()}));
  }

  Deployment restarted() throws IOException {
    return load(classes);
  }

  ValueCodec<Object> codec() throws ClassNotFoundException {
    return ValueCodec.of(loader.loadClass("shop.App$Value"), Set.of());
  }

  Object sample() throws ReflectiveOperationException {
    return ((Supplier<?>) loader.loadClass("shop.App").getConstructor().newInstance()).get();
  }
}
