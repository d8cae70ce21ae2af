package dev.seawall.bench.row;

import static dev.seawall.bench.contender.Entrant.CACHE_ASIDE;
import static dev.seawall.bench.contender.Entrant.CAFFEINE;
import static dev.seawall.bench.contender.Entrant.CAFFEINE_CACHEABLE;
import static dev.seawall.bench.contender.Entrant.CAFFEINE_EXPIRING;
import static dev.seawall.bench.contender.Entrant.JETCACHE;
import static dev.seawall.bench.contender.Entrant.JETCACHE_CACHED;
import static dev.seawall.bench.contender.Entrant.RAW_MGET;
import static dev.seawall.bench.contender.Entrant.REDISSON;
import static dev.seawall.bench.contender.Entrant.SEAWALL;
import static dev.seawall.bench.contender.Entrant.SEAWALL_CACHEABLE;
import static dev.seawall.bench.contender.Entrant.SEAWALL_UNSAMPLED;
import static dev.seawall.bench.contender.Entrant.SPRING;
import static dev.seawall.bench.contender.Entrant.SPRING_ASYNC;
import static dev.seawall.bench.contender.Entrant.SPRING_LOCKING;

import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.trial.Stage;
import dev.seawall.bench.trial.Trial;
import java.util.List;
import java.util.Locale;

/** Every benchmark. To add one, write a {@link Trial} and list it here. */
@SuppressWarnings("ImmutableEnumChecker") // The list is immutable, and the factory has no state.
public enum Row {
  LOCAL_HIT(
      "A local hit among 1,000 keys, on one thread, by JMH",
      Schedule.WARMED_ROUNDS,
      stage -> new LocalHit(stage, 1_000),
      List.of(SEAWALL, JETCACHE, REDISSON, SEAWALL_UNSAMPLED, CAFFEINE, CAFFEINE_EXPIRING)),
  LOCAL_HIT_MILLION(
      "A local hit among 1,000,000 keys, on one thread, by JMH",
      Schedule.WARMED_ROUNDS,
      stage -> new LocalHit(stage, stage.effort().scaled(1_000_000)),
      List.of(SEAWALL, JETCACHE, REDISSON, CAFFEINE_EXPIRING)),
  CACHEABLE(
      "A local hit of an annotated method, through Spring's proxy, among 1,000 keys, by JMH",
      Schedule.WARMED_ROUNDS,
      stage -> new LocalHit(stage, 1_000),
      List.of(SEAWALL_CACHEABLE, JETCACHE_CACHED, CAFFEINE_CACHEABLE)),
  REDIS_HIT(
      "Hits in Redis among 10,000 keys, with no local tier",
      Schedule.WARMED_ROUNDS,
      RedisHit::single,
      List.of(SEAWALL, JETCACHE, REDISSON, SPRING, CACHE_ASIDE)),
  GET_ALL(
      "Reads of 100 keys from Redis, on one thread, with no local tier",
      Schedule.WARMED_ROUNDS,
      RedisHit::bulk,
      List.of(SEAWALL, JETCACHE, REDISSON, CACHE_ASIDE, RAW_MGET)),
  MISS(
      "Misses with an instant loader and no local tier",
      Schedule.WARMED_ROUNDS,
      Miss::new,
      List.of(SEAWALL, JETCACHE, REDISSON, SPRING, CACHE_ASIDE)),
  INVALIDATE(
      "Invalidations that wait for Redis, on one node",
      Schedule.WARMED_ROUNDS,
      Invalidate::new,
      List.of(SEAWALL, JETCACHE, REDISSON, SPRING, CACHE_ASIDE)),
  STAMPEDE(
      "256 threads on 4 nodes read one cold key, whose load takes 50 ms",
      Schedule.ROUNDS,
      Stampede::new,
      List.of(SEAWALL, JETCACHE, REDISSON, SPRING, SPRING_LOCKING, CACHE_ASIDE)),
  LATE_FILL(
      "A slow load stores its value after another node's eviction, 4 nodes",
      Schedule.ONCE,
      LateFill::new,
      List.of(SEAWALL, JETCACHE, REDISSON, SPRING, SPRING_LOCKING, CACHE_ASIDE)),
  READ_AFTER_EVICT(
      "One node reads a key as soon as another's eviction returns, 4 nodes",
      Schedule.ROUNDS,
      ReadAfterEvict::new,
      List.of(SEAWALL, JETCACHE, REDISSON, SPRING, SPRING_ASYNC, CACHE_ASIDE)),
  ABSENT_KEYS(
      "100,000 distinct absent keys against 100,000 real ones; Seawall has `knownKeys`",
      Schedule.ONCE,
      stage -> new AbsentKeys(stage, 100_000),
      List.of(SEAWALL, JETCACHE, REDISSON, SPRING, CACHE_ASIDE)),
  ABSENT_FLOOD(
      "1,000,000 distinct absent keys against 1,000,000 real ones, and what the filter costs",
      Schedule.ROUNDS,
      AbsentFlood::new,
      List.of(SEAWALL)),
  ABSENT_FLOOD_NO_FILTER(
      "Zipf reads of 100,000 real keys, alone and among 1,000,000 absent keys, with no filter",
      Schedule.ONCE,
      UnfilteredFlood::new,
      List.of(SEAWALL, JETCACHE)),
  COLD_START(
      "256 threads on one node read 20,000 cold keys from MariaDB; Seawall has a bulk loader",
      Schedule.ROUNDS,
      ColdStart::new,
      List.of(SEAWALL, JETCACHE, CACHE_ASIDE)),
  MEMORY(
      "Bytes an entry beyond plain Caffeine, and beyond `SET items:<key> <value> EX` in Redis",
      Schedule.ONCE,
      Memory::new,
      List.of(SEAWALL)),
  HOT_KEY(
      "One key with a TTL of 2 s and a load of 100 ms, read on 4 nodes for 60 s",
      Schedule.SIDE_BY_SIDE,
      HotKey::new,
      List.of(SEAWALL, JETCACHE, SPRING, CACHE_ASIDE)),
  MASS_EXPIRY(
      "100,000 keys filled at one moment, then 25,000 reads a second until all have expired",
      Schedule.SIDE_BY_SIDE,
      MassExpiry::new,
      List.of(SEAWALL, CACHE_ASIDE));

  /** When a row's contenders run. */
  public enum Schedule {
    /** For speeds: they take turns, each after a warm-up that waits for the JIT compiler. */
    WARMED_ROUNDS,
    /** They take turns, each after one round of warm-up. */
    ROUNDS,
    /** For counts that speed does not change: one round each. */
    ONCE,
    /** For long, paced rows, which run only when named: one round, all at the same time. */
    SIDE_BY_SIDE
  }

  private interface Factory {
    Trial setUp(Stage stage) throws Exception;
  }

  private final String title;
  private final Schedule schedule;
  private final Factory factory;
  private final List<Entrant> entrants;

  Row(String title, Schedule schedule, Factory factory, List<Entrant> entrants) {
    this.title = title;
    this.schedule = schedule;
    this.factory = factory;
    this.entrants = entrants;
  }

  /** Its name on the command line. */
  public String id() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public String title() {
    return title;
  }

  public Schedule schedule() {
    return schedule;
  }

  /** The first is the subject. */
  public List<Entrant> entrants() {
    return entrants;
  }

  public Trial setUp(Stage stage) throws Exception {
    return factory.setUp(stage);
  }
}
