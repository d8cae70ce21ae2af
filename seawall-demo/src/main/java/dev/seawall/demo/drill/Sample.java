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
            "%,d of Seawall's stale reads came during the outage: no write can be confirmed then, and the other node trusts its own copies for up to 1 s."
                .formatted(seawall.staleInOutage()));
  }
}
