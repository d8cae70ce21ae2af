package dev.seawall.testkit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The processes of one deployment, which share options and are closed together. */
final class RedisGroup implements AutoCloseable {
  private final List<RedisServer> started = new ArrayList<>();

  /** Builds a deployment on a new group, and leaves no process behind if that fails. */
  static <T> T build(Function<RedisGroup, T> deployment) {
    RedisGroup group = new RedisGroup();
    try {
      return deployment.apply(group);
    } catch (RuntimeException e) {
      group.close();
      throw e;
    }
  }

  static List<String> options(String fixed, String... extra) {
    return Stream.concat(Stream.of(fixed.split(" ")), Stream.of(extra)).toList();
  }

  static String addresses(List<RedisServer> servers) {
    return servers.stream().map(RedisServer::address).collect(Collectors.joining(","));
  }

  static List<RedisServer> running(List<RedisServer> servers) {
    return servers.stream().filter(RedisServer::isRunning).toList();
  }

  List<RedisServer> start(int count, Supplier<RedisServer> server) {
    int first = started.size();
    for (int i = 0; i < count; i++) {
      started.add(server.get());
    }
    return List.copyOf(started.subList(first, started.size()));
  }

  RedisServer at(String address) {
    return started.stream()
        .filter(server -> server.address().equals(address))
        .findAny()
        .orElseThrow();
  }

  @Override
  public void close() {
    started.forEach(RedisServer::close);
  }
}
