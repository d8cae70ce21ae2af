package dev.seawall;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** What the nodes of one drill log, each line with its level in front. */
final class HealthLog extends Handler implements AutoCloseable {
  private final Logger logger = Logger.getLogger("dev.seawall");
  private final List<String> lines = new CopyOnWriteArrayList<>();
  private final String namespace;

  HealthLog(Drill drill) {
    this(drill.fleet.namespace);
  }

  HealthLog(String namespace) {
    this.namespace = namespace;
    logger.addHandler(this);
  }

  List<String> lines() {
    return List.copyOf(lines);
  }

  @Override
  public void publish(LogRecord record) {
    if (record.getMessage().contains(namespace)) {
      lines.add(record.getLevel().getName() + " " + record.getMessage());
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    logger.removeHandler(this);
  }
}
