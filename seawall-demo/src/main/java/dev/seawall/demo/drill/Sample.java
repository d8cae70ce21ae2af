package dev.seawall.demo.drill;

import java.util.Optional;

/**
 * Both sides at one moment of a drill.
 *
 * @param seconds since the drill's first request
 */
public record Sample(double seconds, boolean redisIsOut, Figures cacheAside, Figures seawall) {
  /** What Seawall did against its promises, if anything. */
  public Optional<String> fault() {
    long stale = seawall.staleReads() - seawall.staleInOutage();
    return stale > 0 ? Optional.of("%,d stale reads".formatted(stale)) : Optional.empty();
  }

  /** Explains the stale reads that Seawall's promises allow, if there were any. */
  public Optional<String> remark() {
    return seawall.staleInOutage() == 0
        ? Optional.empty()
        : Optional.of(
            "%,d of Seawall's stale reads missed a write made during the outage: such a write is PENDING, and freshness is promised only once a write is confirmed."
                .formatted(seawall.staleInOutage()));
  }
}
