package dev.seawall.bench.contender;

import org.jspecify.annotations.Nullable;

/** Calls a service whose methods carry cache annotations, through its proxy. */
public class AnnotatedContender implements Contender {
  /** A method for each value class, as a cache may go by the declared type. */
  public interface Service {
    @Nullable Product product(Object key);

    @Nullable MutableProduct mutableProduct(Object key);

    @Nullable Catalog catalog(Object key);

    @Nullable MutableCatalog mutableCatalog(Object key);

    /** Runs {@code write}, and evicts the key of {@link #product}. */
    void change(Object key, Runnable write);
  }

  private final Service service;
  private final boolean large;
  private final boolean mutable;
  private final Runnable shutdown;

  public AnnotatedContender(Service service, Setup setup, Runnable shutdown) {
    this.service = service;
    this.shutdown = shutdown;
    large = setup.database().values().isLarge();
    mutable = setup.database().values().mutable();
  }

  @Override
  public @Nullable Item get(Object key) {
    if (large) {
      return mutable ? service.mutableCatalog(key) : service.catalog(key);
    }
    return mutable ? service.mutableProduct(key) : service.product(key);
  }

  @Override
  public void invalidate(Object key) {
    service.change(key, () -> {});
  }

  @Override
  public void close() {
    shutdown.run();
  }
}
