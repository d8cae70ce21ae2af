package dev.seawall.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The entry point of a {@link NodeProcess}: ties the JVM's life to its parent's, then delegates.
 */
final class NodeMain {
  private NodeMain() {}

  /** Takes the parent's process id, the main class, and that class's arguments. */
  public static void main(String[] args) throws ReflectiveOperationException {
    long parent = Long.parseLong(args[0]);
    Thread watch = new Thread(() -> haltWhenOrphaned(parent), "parent-watch");
    watch.setDaemon(true);
    watch.start();
    System.setOut(new PrintStream(System.out, true, UTF_8));
    Method main = Class.forName(args[1]).getDeclaredMethod("main", String[].class);
    main.setAccessible(true);
    try {
      main.invoke(null, (Object) Arrays.copyOfRange(args, 2, args.length));
    } catch (InvocationTargetException e) {
      // Threads that the node has started would otherwise keep a broken JVM alive.
      Thread.currentThread()
          .getThreadGroup()
          .uncaughtException(Thread.currentThread(), Objects.requireNonNullElse(e.getCause(), e));
      System.exit(1);
    }
  }

  private static void haltWhenOrphaned(long parent) {
    while (ProcessHandle.current().parent().filter(now -> now.pid() == parent).isPresent()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
    }
    Runtime.getRuntime().halt(1);
  }
}
