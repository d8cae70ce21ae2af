package dev.seawall.internal.read;

import dev.seawall.internal.guard.Ticket;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Takes loads through the guard, and decides on which thread and in whose company each runs. */
// A ticket's callback handles its refusal.
@SuppressWarnings("FutureReturnValueIgnored")
final class Loads<K, V> {
  private final Parts<K, V> parts;
  private final Queries<K, V> queries;
  private final @Nullable Merger<K, V> merger;

  Loads(Parts<K, V> parts, Counters counters) {
    this.parts = parts;
    queries = new Queries<>(parts, counters);
    merger = parts.options().bulkLoader() == null ? null : new Merger<>(parts, queries);
  }

  /** Call from a step of {@code call}, which leads all the {@code loads}. */
  void submit(Call<K, V> call, List<Load<K, V>> loads) {
    if (loads.isEmpty()) {
      return;
    }
    if (call.outer != null) {
      runInsideLoad(call, loads);
    } else if (merger != null && call.loader == null) {
      merger.add(loads);
    } else if (call.loader != null || call.kind == Call.Kind.SINGLE) {
      loads.forEach(load -> admit(load, call));
    } else {
      for (Load<K, V> load : loads) {
        call.inTurn(
            () -> {
              load.whenSettled(outcome -> call.execute(call::turnEnded));
              admit(load, parts.engine().loaders);
            });
      }
    }
  }

  /** The outer load's thread is idle and its permit unused, so both serve for these. */
  private void runInsideLoad(Call<K, V> call, List<Load<K, V>> loads) {
    int batch = merger == null ? 1 : parts.options().maxBatch();
    for (int from = 0; from < loads.size(); from += batch) {
      List<Load<K, V>> some = loads.subList(from, Math.min(from + batch, loads.size()));
      call.execute(() -> queries.run(some, null));
    }
  }

  private void admit(Load<K, V> load, Executor thread) {
    if (load.isAbandoned()) {
      return;
    }
    Ticket ticket = parts.engine().gate.request(load.priority());
    if (!ticket.permit().isDone()) {
      load.onRaise(ticket::raise);
      load.whenSettled(outcome -> ticket.cancel());
    }
    ticket
        .permit()
        .whenComplete(
            (permit, refusal) -> {
              if (refusal == null) {
                thread.execute(() -> queries.run(List.of(load), permit));
              } else {
                queries.refuse(List.of(load), refusal);
              }
            });
  }

  void tick(long now) {
    queries.tick(now);
    if (merger != null) {
      merger.tick(now);
    }
  }
}
