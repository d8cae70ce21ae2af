package dev.seawall.spring;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import reactor.core.publisher.Mono;

/**
 * Each script must give the same results, from the same runs, as under Spring's own interceptor.
 */
class AnnotationContractTest {
  private static ConfigurableApplicationContext seawall;
  private static ConfigurableApplicationContext stock;

  public static class Draft {
    public Long id;
  }

  /** Every run gives a new number, so a result tells which run it came from. */
  @CacheConfig(cacheNames = "first")
  public static class Service {
    private final AtomicInteger runs = new AtomicInteger();

    public void reset() {
      runs.set(0);
    }

    private String run() {
      return "run" + runs.incrementAndGet();
    }

    @Cacheable
    public String get(long id) {
      return run();
    }

    @Cacheable("second")
    public String second(long id) {
      return run();
    }

    @Cacheable({"first", "second"})
    public String both(long id) {
      return run();
    }

    @Cacheable({"first", "second"})
    public CompletableFuture<String> bothLater(long id) {
      return completedFuture(run());
    }

    @Cacheable
    public String all() {
      return run();
    }

    @Cacheable
    public String varargs(String name, int... parts) {
      return run();
    }

    @Cacheable(keyGenerator = "firstLetter")
    public String byLetter(String name) {
      return run();
    }

    @Cacheable(key = "#root.methodName + @firstLetter.hashCode()", condition = "#id > 0")
    public String ifPositive(long id) {
      return run();
    }

    @Cacheable(unless = "#result == 'run1'")
    public String unlessFirst(long id) {
      return run();
    }

    @Cacheable(unless = "#result == null")
    public Optional<String> emptyAtFirst(long id) {
      return Optional.of(run()).filter(result -> !result.equals("run1"));
    }

    @Cacheable
    public int primitive(long id) {
      return runs.incrementAndGet();
    }

    @Cacheable(key = "#name")
    public String nullKey(String name) {
      return run();
    }

    @CachePut
    public String put(long id) {
      return run();
    }

    @CachePut
    public Optional<String> putOptional(long id) {
      return Optional.of(run());
    }

    @CachePut
    public CompletableFuture<String> putLater(long id) {
      return CompletableFuture.supplyAsync(this::run);
    }

    @CachePut
    public Mono<String> putMono(long id) {
      return Mono.fromSupplier(this::run);
    }

    @CachePut(key = "#draft.id")
    public String insert(Draft draft) {
      draft.id = 7L;
      return run();
    }

    @CachePut(key = "#result.length() * 1L", condition = "#result != null")
    public String putByResult(boolean found) {
      return found ? run() : null;
    }

    @CachePut(key = "#id", condition = "#store")
    public String putIf(long id, boolean store) {
      return run();
    }

    @CacheEvict
    public String evict(long id) {
      return run();
    }

    @CacheEvict
    public Mono<Void> evictMono(long id) {
      return Mono.empty();
    }

    @CacheEvict(allEntries = true)
    public String evictAll() {
      return run();
    }

    @CacheEvict(key = "#id", condition = "#result")
    public boolean evictIf(long id, boolean changed) {
      return changed;
    }

    @CacheEvict(key = "#result.get()")
    public Optional<Long> evictByResult(long id) {
      return Optional.of(id);
    }

    @CacheEvict(beforeInvocation = true)
    public String evictThenFail(long id) throws IOException {
      throw new IOException();
    }

    @Caching(evict = @CacheEvict(beforeInvocation = true), cacheable = @Cacheable)
    public String refresh(long id) {
      return run();
    }

    @Caching(cacheable = @Cacheable, put = @CachePut("second"))
    public String getAndPut(long id) {
      return run();
    }

    @Caching(cacheable = @Cacheable, evict = @CacheEvict("second"))
    public String getAndEvict(long id) {
      return run();
    }

    @Caching(put = @CachePut, evict = @CacheEvict(cacheNames = "second", allEntries = true))
    public String putAndClearOther(long id) {
      return run();
    }

    @Caching(put = @CachePut, evict = @CacheEvict)
    public String putAndEvict(long id) {
      return run();
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Keys {
    @Bean
    KeyGenerator firstLetter() {
      return (target, method, arguments) -> arguments[0].toString().substring(0, 1);
    }
  }

  interface Script {
    List<Object> run(Service service) throws Exception;
  }

  @BeforeAll
  static void start() {
    seawall = Applications.node(Service.class, Keys.class);
    stock =
        new AnnotationConfigApplicationContext(
            Applications.Caching.class, ConcurrentMapCacheManager.class, Service.class, Keys.class);
  }

  @AfterAll
  static void stop() {
    seawall.close();
    stock.close();
  }

  private static Named<Script> script(String name, Script script) {
    return Named.of(name, script);
  }

  private static List<Object> seen(Object... results) {
    return Arrays.asList(results);
  }

  private static Class<?> thrown(Callable<?> call) {
    return catchThrowable(call::call).getClass();
  }

  static Stream<Named<Script>> scripts() {
    return Stream.of(
        script("hit", s -> seen(s.get(1), s.get(1), s.get(2), s.all(), s.all())),
        script("primitive", s -> seen(s.primitive(1), s.primitive(1))),
        script("varargs", s -> seen(s.varargs("a", 1, 2), s.varargs("a", 1, 2), s.varargs("a", 1))),
        script("key generator", s -> seen(s.byLetter("ab"), s.byLetter("ac"), s.byLetter("b"))),
        script("null key", s -> seen(thrown(() -> s.nullKey(null)))),
        script(
            "condition",
            s -> seen(s.ifPositive(0), s.ifPositive(0), s.ifPositive(1), s.ifPositive(2))),
        script("unless", s -> seen(s.unlessFirst(1), s.unlessFirst(1), s.unlessFirst(1))),
        script("unless empty", s -> seen(s.emptyAtFirst(1), s.emptyAtFirst(1), s.emptyAtFirst(1))),
        script("a miss fills every cache", s -> seen(s.both(1), s.get(1), s.second(1))),
        script(
            "a hit fills no other cache", s -> seen(s.second(1), s.both(1), s.get(1), s.both(1))),
        script(
            "several caches, later",
            s ->
                seen(
                    s.bothLater(1).get(),
                    s.second(1),
                    s.second(2),
                    s.bothLater(2).get(),
                    s.get(2))),
        script("put", s -> seen(s.get(1), s.put(1), s.get(1), s.putOptional(1), s.get(1))),
        script(
            "put later", s -> seen(s.putLater(1).get(), s.get(1), s.putMono(1).block(), s.get(1))),
        script("put under a generated id", s -> seen(s.get(7), s.insert(new Draft()), s.get(7))),
        script(
            "put by result",
            s -> seen(s.get(4), s.putByResult(false), s.get(4), s.putByResult(true), s.get(4))),
        script(
            "put if", s -> seen(s.get(1), s.putIf(1, false), s.get(1), s.putIf(1, true), s.get(1))),
        script("evict", s -> seen(s.get(1), s.get(2), s.evict(1), s.get(1), s.get(1), s.get(2))),
        script("evict later", s -> seen(s.get(1), s.evictMono(1).block(), s.get(1), s.get(1))),
        script(
            "evict all",
            s -> seen(s.get(1), s.second(1), s.evictAll(), s.get(1), s.get(1), s.second(1))),
        script(
            "evict if",
            s -> seen(s.get(1), s.evictIf(1, false), s.get(1), s.evictIf(1, true), s.get(1))),
        script("evict by result", s -> seen(s.get(1), s.evictByResult(1), s.get(1))),
        script(
            "evict before a failure",
            s -> seen(s.get(99), thrown(() -> s.evictThenFail(99)), s.get(99))),
        script("evict, then read", s -> seen(s.get(1), s.refresh(1), s.get(1))),
        script(
            "read and put",
            s -> seen(s.getAndPut(1), s.second(1), s.getAndPut(1), s.get(1), s.second(1))),
        script(
            "read and evict",
            s -> seen(s.getAndEvict(1), s.second(1), s.getAndEvict(1), s.second(1))),
        script(
            "put and clear", s -> seen(s.second(1), s.putAndClearOther(1), s.get(1), s.second(1))),
        script("put and evict", s -> seen(s.putAndEvict(1), s.get(1))));
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void annotationsMeanWhatTheyDoInSpring(Script script) throws Exception {
    assertThat(script.run(emptied(seawall))).isEqualTo(script.run(emptied(stock)));
  }

  private static Service emptied(ApplicationContext context) {
    CacheManager caches = context.getBean(CacheManager.class);
    caches.getCacheNames().forEach(name -> caches.getCache(name).clear());
    Service service = context.getBean(Service.class);
    service.reset();
    return service;
  }
}
