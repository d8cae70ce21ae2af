package dev.seawall.testkit;

import java.util.List;
import java.util.stream.Stream;

/** One line of {@code CLUSTER NODES}: what one server believes about a node. */
record ClusterNode(
    String id, String address, List<String> flags, String primaryId, List<String> slotRanges) {
  static List<ClusterNode> seenBy(RedisServer server) {
    return server.text("CLUSTER", "NODES").lines().sorted().map(ClusterNode::parse).toList();
  }

  private static ClusterNode parse(String line) {
    List<String> fields = List.of(line.split(" "));
    return new ClusterNode(
        fields.get(0),
        fields.get(1).replaceAll("@.*", ""),
        Stream.of(fields.get(2).split(",")).filter(flag -> !flag.equals("myself")).toList(),
        fields.get(3),
        // Slots in migration are listed once more, in brackets.
        fields.stream().skip(8).filter(range -> !range.startsWith("[")).toList());
  }

  boolean owns(int slot) {
    return slotRanges.stream()
        .map(range -> range.split("-", 2))
        .anyMatch(
            ends ->
                Integer.parseInt(ends[0]) <= slot
                    && slot <= Integer.parseInt(ends[ends.length - 1]));
  }

  boolean isSuspected() {
    return !flags.equals(List.of("master")) && !flags.equals(List.of("slave"));
  }
}
