package dev.seawall.demo.shop;

import dev.seawall.spring.CacheRules;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;

/** One node of the shop. Its properties are in {@code shop.yaml}. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableCaching
public class ShopApplication {
  /** Rules are optional. These add a filter of the ids that exist, and merge misses. */
  @Bean
  CacheRules<Long, Product> productRules(ProductRepository products) {
    return CacheRules.of("products", Long.class, Product.class)
        .validKeys(id -> id > 0)
        .knownKeys(products.ids())
        .bulkLoader(products::findAll);
  }

  @Bean
  CacheRules<Long, Product> offerRules(ProductRepository products) {
    return CacheRules.of("offers", Long.class, Product.class).bulkLoader(products::findAll);
  }
}
