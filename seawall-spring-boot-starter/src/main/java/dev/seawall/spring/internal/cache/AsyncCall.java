package dev.seawall.spring.internal.cache;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.ReactiveAdapter;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.ContextView;

/** The course of a {@link CachedCall} whose method returns a future or a publisher. */
final class AsyncCall {
  private static final boolean HAS_TRANSACTIONS =
      ClassUtils.isPresent(
          "org.springframework.transaction.support.TransactionSynchronizationManager",
          AsyncCall.class.getClassLoader());

  private final CachedCall call;

  AsyncCall(CachedCall call) {
    this.call = call;
  }

  CompletableFuture<?> asFuture() throws Exception {
    if (call.reads.isEmpty()) {
      // As in Spring, a method that only writes starts on its caller's thread.
      Write write = call.newWrite();
      return endAfter(write.beginAndCall(this::future), write, inTransaction());
    }
    return read(Nesting.current(), nesting -> future());
  }

  private CompletableFuture<?> future() throws Exception {
    return call.proceed() instanceof CompletionStage<?> stage
        ? stage.toCompletableFuture()
        : completedFuture(null);
  }

  Object asPublisher(ReactiveAdapter adapter) throws Exception {
    Mono<?> value = call.reads.isEmpty() ? writing(adapter) : reading(adapter);
    Publisher<?> publisher =
        adapter.isMultiValue() ? value.flatMapIterable(list -> (Iterable<?>) list) : value;
    return adapter.fromPublisher(publisher);
  }

  /** A subscriber that cancels leaves the load running, for the others who wait for it. */
  private Mono<?> reading(ReactiveAdapter adapter) {
    Nesting assembledIn = Nesting.current();
    return Mono.deferContextual(
        context ->
            Mono.fromFuture(
                read(
                    requireNonNull(context.getOrDefault(Nesting.class, assembledIn)),
                    nesting -> subscribe(assemble(adapter), context, nesting))));
  }

  /** As in Spring, the method is called at once. The marks last as long as each subscription. */
  private Mono<?> writing(ReactiveAdapter adapter) throws Exception {
    // The subscription's marks wait for the other nodes. This is for one that never comes.
    var unused = call.evictEarly();
    Mono<?> source = assemble(adapter);
    Nesting assembledIn = Nesting.current();
    return Mono.deferContextual(
        context -> {
          CompletableFuture<Boolean> cancelled = new CompletableFuture<>();
          Mono<?> untilCancelled =
              Mono.firstWithSignal(
                  Mono.fromFuture(cancelled, true).then(Mono.error(CancellationException::new)),
                  source);
          Nesting nesting = requireNonNull(context.getOrDefault(Nesting.class, assembledIn));
          return Mono.fromFuture(
                  write(nesting, same -> subscribe(untilCancelled, context, same)), true)
              .doOnCancel(() -> cancelled.complete(true));
        });
  }

  private Mono<?> assemble(ReactiveAdapter adapter) throws Exception {
    Publisher<Object> source = adapter.toPublisher(call.proceed());
    return adapter.isMultiValue() ? Flux.from(source).collectList() : Mono.from(source);
  }

  private static CompletableFuture<?> subscribe(
      Mono<?> source, ContextView context, Nesting nesting) {
    return source.contextWrite(own -> own.putAll(context).put(Nesting.class, nesting)).toFuture();
  }

  private CompletableFuture<?> read(Nesting nesting, AsyncRead.Body body) {
    AsyncRead read = new AsyncRead(call.reads);
    CompletableFuture<?> evicted = call.offLoop(call.evictEarly());
    if (!call.writes()) {
      return evicted.thenCompose(done -> read.get(nesting, body));
    }
    return evicted
        .thenCompose(done -> read.get(nesting, inner -> write(inner, body)))
        .thenCompose(
            value -> {
              CompletableFuture<@Nullable Object> known = completedFuture(value);
              return read.ran()
                  ? known
                  : write(nesting, call.runsDespiteHit() ? body : same -> known);
            });
  }

  private CompletableFuture<@Nullable Object> write(Nesting nesting, AsyncRead.Body body) {
    Write write = call.newWrite();
    boolean inTransaction = inTransaction();
    return call.offLoop(write.begin())
        .thenCompose(marked -> endAfter(AsyncRead.start(body, nesting), write, inTransaction));
  }

  private CompletableFuture<@Nullable Object> endAfter(
      CompletableFuture<?> running, Write write, boolean inTransaction) {
    boolean outlives = inTransaction && !running.isDone();
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    // A caller who cancels the result must not keep the write from ending.
    var unused =
        running
            .handle((value, failure) -> Optional.ofNullable(failure))
            .thenCompose(
                failure ->
                    call.offLoop(
                        failure.isEmpty()
                            ? write.end(running.join(), outlives)
                            : write.fail(failure.get())))
            .thenCompose(ended -> running)
            .whenComplete(
                (value, failure) -> {
                  if (failure == null) {
                    result.complete(value);
                  } else {
                    result.completeExceptionally(failure);
                  }
                });
    return result;
  }

  private static boolean inTransaction() {
    return HAS_TRANSACTIONS && TransactionSynchronizationManager.isActualTransactionActive();
  }
}
