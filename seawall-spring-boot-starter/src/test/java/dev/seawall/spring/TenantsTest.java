package dev.seawall.spring;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.cache.CacheKeyPrefix;
import org.springframework.data.redis.cache.RedisCacheConfiguration;

/** The two ways in which applications keep tenants apart by a value on the caller's thread. */
class TenantsTest {
  private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

  public static class Service {
    @Cacheable(cacheNames = "rows", key = "#id")
    public String get(long id, String result) {
      return result;
    }

    @CacheEvict("rows")
    public void write(long id) {}

    @Cacheable(cacheResolver = "byTenant", key = "#id")
    public String resolved(long id, String result) {
      return result;
    }

    @CacheEvict(cacheResolver = "byTenant", key = "#result")
    public CompletableFuture<Long> writeLater(CompletableFuture<Long> id) {
      return id;
    }
  }

  @Configuration(proxyBeanMethods = false)
  static class Resolver {
    @Bean
    CacheResolver byTenant(CacheManager manager) {
      return call -> List.of(manager.getCache("rows-" + TENANT.get()));
    }
  }

  @AfterEach
  void forgetTenant() {
    TENANT.remove();
  }

  private static Service as(String tenant, Service service) {
    TENANT.set(tenant);
    return service;
  }

  private static RedisCacheConfiguration prefixed(CacheKeyPrefix prefix) {
    return RedisCacheConfiguration.defaultCacheConfig().computePrefixWith(prefix);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void keyPrefixThatNamesTheTenantKeepsEntriesApart(boolean throwsWithoutOne) {
    CacheKeyPrefix prefix =
        cache -> (throwsWithoutOne ? requireNonNull(TENANT.get()) : TENANT.get()) + ":" + cache;
    Applications.singleNode()
        .withBean(Service.class)
        .withBean(RedisCacheConfiguration.class, () -> prefixed(prefix))
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              as("a", service).get(1, "of a");
              assertThat(as("b", service).get(1, "of b")).isEqualTo("of b");
              as("b", service).write(1);
              assertThat(as("b", service).get(1, "new")).isEqualTo("new");
              assertThat(as("a", service).get(1, "new")).isEqualTo("of a");
            });
  }

  @Test
  void keyPrefixThatNeverVariesIsNoPartOfAKey() {
    Applications.singleNode()
        .withBean(Service.class)
        .withBean(RedisCacheConfiguration.class, () -> prefixed(cache -> "shop:" + cache + ":"))
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              service.get(1, "old");
              context.getBean(SeawallCacheManager.class).seawallCache("rows").invalidate("1");
              assertThat(service.get(1, "new")).isEqualTo("new");
            });
  }

  @Test
  void writeThatEndsOutsideItsRequestEvictsFromTheCallersCache() {
    Applications.singleNode()
        .withBean(Service.class)
        .withUserConfiguration(Resolver.class)
        .run(
            context -> {
              Service service = context.getBean(Service.class);
              as("a", service).resolved(1, "old");
              CompletableFuture<Long> id = new CompletableFuture<>();
              CompletableFuture<Long> written = service.writeLater(id);
              TENANT.remove();
              id.complete(1L);
              written.join();
              assertThat(as("a", service).resolved(1, "new")).isEqualTo("new");
            });
  }
}
