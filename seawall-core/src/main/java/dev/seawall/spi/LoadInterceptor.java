package dev.seawall.spi;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;

/** Wraps every call of a loader, on the loader's thread, as tracing needs. */
public interface LoadInterceptor {
  /** Adds nothing. */
  LoadInterceptor NONE =
      new LoadInterceptor() {
        @Override
        public <T> CompletionStage<T> intercept(
            String cache, int keys, Callable<CompletionStage<T>> query) throws Exception {
          return query.call();
        }
      };

  /**
   * Must call {@code query} once, and pass on what it returns or throws. The stage is complete
   * already, unless the loader is an {@link AsyncLoader}.
   */
  <T> CompletionStage<T> intercept(String cache, int keys, Callable<CompletionStage<T>> query)
      throws Exception;
}
