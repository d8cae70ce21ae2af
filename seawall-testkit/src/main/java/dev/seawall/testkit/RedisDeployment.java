package dev.seawall.testkit;

import java.util.List;
import java.util.Locale;

/** A single Redis, a Sentinel group or a Cluster, for tests that run on each of them. */
public interface RedisDeployment extends AutoCloseable {
  /** Returns the URI that a client connects to. */
  String uri();

  /** Returns the servers that hold data, whether or not they are running. */
  List<RedisServer> servers();

  /** Returns the servers that take writes now. Killed, stopped and frozen ones are left out. */
  default List<RedisServer> primaries() {
    return servers().stream().filter(server -> server.isRunning() && server.isPrimary()).toList();
  }

  /** Returns how often the running servers together have executed a command. */
  default long commandCalls(String command) {
    String prefix = "cmdstat_" + command.toLowerCase(Locale.ROOT);
    return servers().stream()
        .filter(RedisServer::isRunning)
        .flatMap(server -> server.info("commandstats").entrySet().stream())
        .filter(stat -> stat.getKey().equals(prefix) || stat.getKey().startsWith(prefix + "|"))
        .mapToLong(stat -> Long.parseLong(stat.getValue().replaceAll("calls=(\\d+),.*", "$1")))
        .sum();
  }

  /** Kills every process and deletes its files. */
  @Override
  void close();
}
