package dev.seawall.spring.actuate;

import dev.seawall.NodeStats;
import dev.seawall.Seawall;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A node's health, for either Boot line. Boot leaves a status that it does not know out of the
 * overall one, so {@code DEGRADED} fails no probe.
 */
record HealthReport(String status, Map<String, Object> details) {
  static HealthReport of(Seawall seawall) {
    NodeStats stats = seawall.stats();
    boolean redis = seawall.control().usesRedis();
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("namespace", seawall.control().namespace());
    details.put("usesRedis", redis);
    details.put("partitions", stats.partitions());
    details.put("servingPartitions", stats.servingPartitions());
    details.put("members", stats.members());
    details.put("pendingKeys", stats.pendingKeys());
    details.put("runningLoads", stats.runningLoads());
    details.put("waitingLoads", stats.waitingLoads());
    return new HealthReport(redis && stats.degraded() ? "DEGRADED" : "UP", details);
  }
}
