package dev.seawall.bench.trial;

import static java.util.stream.Collectors.toMap;

import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Live objects on this JVM's heap. They are counted one by one, since a collector's own figure
 * includes the garbage that it found not worth moving.
 */
public record Heap(Map<String, Long> bytesByClass) {
  private static final Pattern LINE = Pattern.compile("(?m)^ *\\d+: +\\d+ +(\\d+) +(\\S+)");

  /** Stops every thread for a full collection, which on a large heap outlasts a read lease. */
  public static Heap live() {
    try {
      Object histogram =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "gcClassHistogram",
                  new Object[] {new String[0]},
                  new String[] {String[].class.getName()});
      return new Heap(
          LINE.matcher(histogram.toString())
              .results()
              .collect(
                  toMap(line -> line.group(2), line -> Long.valueOf(line.group(1)), Long::sum)));
    } catch (JMException e) {
      throw new IllegalStateException("This JVM gives no class histogram; use HotSpot", e);
    }
  }

  public long bytes() {
    return bytesByClass.values().stream().mapToLong(Long::longValue).sum();
  }

  public Heap minus(Heap other) {
    Map<String, Long> difference = new TreeMap<>(bytesByClass);
    other.bytesByClass.forEach((name, bytes) -> difference.merge(name, -bytes, Long::sum));
    return new Heap(difference);
  }

  /** The classes with at least {@code floor} units, either way, in units of {@code unit} bytes. */
  public Map<String, Long> largest(long unit, long floor) {
    return bytesByClass.entrySet().stream()
        .filter(line -> Math.abs(line.getValue()) >= floor * unit)
        .collect(toMap(Map.Entry::getKey, line -> Math.round((double) line.getValue() / unit)));
  }
}
