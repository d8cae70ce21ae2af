package dev.seawall.spi;

import dev.seawall.Loader;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A loader that answers later. Its load lease and its permit are held until it has. */
public interface AsyncLoader<K, V> extends Loader<K, V> {
  /** Called on one of Seawall's threads, where it may block. A null result means absent. */
  CompletionStage<? extends @Nullable V> start(K key) throws Exception;

  @Override
  default @Nullable V load(K key) throws Exception {
    return start(key).toCompletableFuture().get();
  }
}
