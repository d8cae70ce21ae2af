package dev.seawall.bench.trial;

import java.time.Duration;
import java.util.List;

/**
 * What the command line tells the rows.
 *
 * @param expiryTtl the TTL for rows that wait until entries expire
 * @param accesses how much of a trace is replayed
 * @param threads replaces the thread counts of the rows that measure calls a second, unless empty
 */
public record Settings(
    Effort effort, Duration expiryTtl, Duration soakTime, int accesses, List<Integer> threads) {
  /** The defaults at {@code effort}. */
  public static Settings of(Effort effort) {
    boolean quick = effort == Effort.QUICK;
    return new Settings(
        effort,
        Duration.ofSeconds(quick ? 2 : 600),
        Duration.ofSeconds(quick ? 6 : 900),
        effort.scaled(effort == Effort.LONG ? 1_000_000 : 100_000),
        List.of());
  }
}
