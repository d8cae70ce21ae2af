package dev.seawall.micrometer;

import dev.seawall.Seawall;
import dev.seawall.spi.LoadInterceptor;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Makes each call of a loader an observation named {@code seawall.load}. */
public final class SeawallObservations {
  private SeawallObservations() {}

  /**
   * Observes the loads of all the node's caches, in place of any earlier registry. The observation
   * is in scope while the loader runs, so a traced query becomes its child.
   */
  public static void install(Seawall seawall, ObservationRegistry registry) {
    seawall.control().interceptLoads(new Observer(Objects.requireNonNull(registry, "registry")));
  }

  private record Observer(ObservationRegistry registry) implements LoadInterceptor {
    @Override
    public <T> CompletionStage<T> intercept(
        String cache, int keys, Callable<CompletionStage<T>> query) throws Exception {
      Observation load =
          Observation.createNotStarted("seawall.load", registry)
              .contextualName("load " + cache)
              .lowCardinalityKeyValue("cache", cache)
              .highCardinalityKeyValue("keys", Integer.toString(keys))
              .start();
      CompletionStage<T> result;
      try (Observation.Scope scope = load.openScope()) {
        result = query.call();
      } catch (Throwable failure) {
        stop(load, failure);
        throw failure;
      }
      // The cache gets the query's own stage, so a handler that throws cannot fail the load.
      var unused = result.whenComplete((value, failure) -> stop(load, failure));
      return result;
    }

    private static void stop(Observation load, @Nullable Throwable failure) {
      if (failure != null) {
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
        load.error(cause == null ? failure : cause);
      }
      load.stop();
    }
  }
}
