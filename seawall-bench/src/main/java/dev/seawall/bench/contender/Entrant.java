package dev.seawall.bench.contender;

/**
 * A column of a table: a contender in one configuration. Its factory is found by name, since the
 * peers need clashing versions of Netty and Spring and so live in modules of their own.
 */
public enum Entrant {
  SEAWALL("Seawall", Role.SUBJECT, Home.SEAWALL, "open"),
  SEAWALL_UNSAMPLED("Seawall, `hotKeys(0)`", Role.REFERENCE, Home.SEAWALL, "withoutSampling"),
  JETCACHE("JetCache", Role.PEER, Home.JETCACHE, "open"),
  REDISSON("Redisson", Role.PEER, Home.REDISSON, "open"),
  SPRING("Spring", Role.PEER, Home.SPRING, "open"),
  SPRING_ASYNC("Spring, async writes", Role.PEER, Home.SPRING, "withAsyncWrites"),
  SPRING_LOCKING("Spring, locking", Role.PEER, Home.SPRING, "withLocking"),
  SEAWALL_CACHEABLE("Seawall", Role.SUBJECT, Home.CACHEABLE, "overSeawall"),
  JETCACHE_CACHED("JetCache `@Cached`", Role.PEER, Home.JETCACHE_CACHED, "open"),
  CAFFEINE_CACHEABLE("Spring over Caffeine", Role.REFERENCE, Home.CACHEABLE, "overCaffeine"),
  CACHE_ASIDE("cache-aside", Role.REFERENCE, Home.CACHE_ASIDE, "open"),
  RAW_MGET("raw `MGET`", Role.REFERENCE, Home.CACHE_ASIDE, "rawMget"),
  CAFFEINE("Caffeine", Role.REFERENCE, Home.CAFFEINE, "open"),
  CAFFEINE_EXPIRING("Caffeine with expiry", Role.REFERENCE, Home.CAFFEINE, "withExpiry");

  /** How an entrant counts in the ratios. */
  public enum Role {
    /** The one that the others are compared with. */
    SUBJECT,
    /** A library for the same job. The best of them gives one ratio. */
    PEER,
    /** Hand-written code, a limit or a variant. Each gives a ratio of its own. */
    REFERENCE
  }

  private enum Home {
    SEAWALL(".", "contender.SeawallContender"),
    CACHE_ASIDE(".", "contender.CacheAside"),
    CAFFEINE(".", "contender.CaffeineContender"),
    JETCACHE("peers/jetcache", "jetcache.JetCacheContender"),
    JETCACHE_CACHED("peers/jetcache", "jetcache.CachedContender"),
    CACHEABLE("peers/cacheable", "cacheable.CacheableContender"),
    REDISSON("peers/redisson", "redisson.RedissonContender"),
    SPRING("peers/spring", "spring.SpringContender");

    final String module;
    final String className;

    Home(String module, String className) {
      this.module = module;
      this.className = "dev.seawall.bench." + className;
    }
  }

  private final String label;
  private final Role role;
  private final Home home;
  private final String factory;

  Entrant(String label, Role role, Home home, String factory) {
    this.label = label;
    this.role = role;
    this.home = home;
    this.factory = factory;
  }

  public String label() {
    return label;
  }

  public Role role() {
    return role;
  }

  /** The Maven module whose classpath it needs, relative to {@code seawall-bench}. */
  public String module() {
    return home.module;
  }

  /** Starts one node. */
  public Contender open(Setup setup) {
    try {
      return (Contender)
          Class.forName(home.className).getMethod(factory, Setup.class).invoke(null, setup);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(label + " did not start", e);
    }
  }
}
