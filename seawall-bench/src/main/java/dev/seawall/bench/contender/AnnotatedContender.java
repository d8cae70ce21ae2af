package dev.seawall.bench.contender;

import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads through the proxy of a service whose methods carry a cache annotation. */
public final class AnnotatedContender implements Contender {
  /** A method for each value class, as a cache may go by the declared type. */
  public interface Service {
    @Nullable Product product(Long id);

    @Nullable MutableProduct mutableProduct(Long id);
  }

  private final Service service;
  private final boolean mutable;
  private final Runnable shutdown;

  public AnnotatedContender(Service service, Setup setup, Runnable shutdown) {
    this.service = service;
    this.shutdown = shutdown;
    mutable = setup.database().valueType() == MutableProduct.class;
  }

  @Override
  public @Nullable Item get(Long key) {
    return mutable ? service.mutableProduct(key) : service.product(key);
  }

  @Override
  public Collection<?> getAll(Set<Long> keys) {
    return keys.stream().map(this::get).toList();
  }

  @Override
  public void invalidate(Long key) {
    throw new UnsupportedOperationException("The annotated service only reads");
  }

  @Override
  public void close() {
    shutdown.run();
  }
}
