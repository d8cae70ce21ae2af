package dev.seawall.bench;

import static java.util.Objects.requireNonNull;

import dev.seawall.bench.Worker.Step;
import dev.seawall.bench.contender.Entrant;
import dev.seawall.bench.report.Result;
import dev.seawall.bench.row.Row;
import dev.seawall.bench.trial.Variation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes the contenders through jobs, on workers that stay alive and warm from one to the next. */
final class Driver implements AutoCloseable {
  private static final int SHARED = -1;

  /** A worker, for the job with this number or {@link #SHARED}. */
  private record Jvm(Path java, Entrant host, int job) {}

  private final Options options;
  private final Build build;
  private final Map<Jvm, WorkerProcess> workers = new HashMap<>();

  Driver(Options options, Build build) {
    this.options = options;
    this.build = build;
  }

  /** Adds the rounds of the job with this number to {@code result}. */
  void run(int number, Result result) {
    Job job = options.jobs().get(number);
    Turns turns = new Turns(number, result);
    workers.values().removeIf(worker -> !worker.isAlive());
    for (Entrant entrant : job.entrants()) {
      turns.seats.put(
          entrant,
          workers.computeIfAbsent(
              jvm(number, entrant), jvm -> new WorkerProcess(jvm.java, jvm.host, options, build)));
    }
    turns.together(Step.SET_UP, job.entrants());
    switch (job.row().schedule()) {
      case WARMED_ROUNDS, ROUNDS -> {
        turns.inTurn(Step.WARM_UP, 1);
        turns.inTurn(Step.ROUND, rounds(job));
        if (options.rounds() == null && !job.scene().isBase() && result.isCloseCall()) {
          turns.inTurn(Step.ROUND, options.settings().effort().rounds());
        }
      }
      case ONCE -> turns.inTurn(Step.ROUND, 1);
      case SIDE_BY_SIDE -> turns.together(Step.ROUND, turns.remaining());
    }
    turns.together(Step.CLOSE, job.entrants());
    stopUnneeded(number);
  }

  /**
   * A speed row gets many short rounds: one thread's rate can double from one to the next, by which
   * cores the scheduler picks for it, its event loop and Redis.
   */
  private int rounds(Job job) {
    if (options.rounds() != null) {
      return options.rounds();
    }
    int usual = options.settings().effort().rounds();
    if (!job.row().isSpeed() || job.row() == Row.TRACE) {
      return usual;
    }
    return job.scene().isBase() ? 2 * usual + 1 : usual + 1;
  }

  private Jvm jvm(int number, Entrant entrant) {
    Job job = options.jobs().get(number);
    Path java =
        job.scene().variation() == Variation.VIRTUAL_THREADS ? build.newestJava() : build.java();
    return job.row().needsFreshJvm()
        ? new Jvm(java, entrant, number)
        : new Jvm(java, entrant.host(), SHARED);
  }

  private void stopUnneeded(int number) {
    Map<Jvm, WorkerProcess> unneeded = new HashMap<>(workers);
    for (int later = number + 1; later < options.jobs().size(); later++) {
      for (Entrant entrant : options.jobs().get(later).entrants()) {
        unneeded.remove(jvm(later, entrant));
      }
    }
    workers.keySet().removeAll(unneeded.keySet());
    unneeded.values().forEach(WorkerProcess::stop);
  }

  @Override
  public void close() {
    workers.values().forEach(WorkerProcess::stop);
  }

  /** The contenders of one job. One that fails a step sits out the others. */
  private static final class Turns {
    private final Map<Entrant, WorkerProcess> seats = new EnumMap<>(Entrant.class);
    private final int number;
    private final Result result;

    Turns(int number, Result result) {
      this.number = number;
      this.result = result;
    }

    List<Entrant> remaining() {
      return seats.keySet().stream().filter(entrant -> !result.hasFailed(entrant)).toList();
    }

    void together(Step step, List<Entrant> entrants) {
      entrants.forEach(entrant -> worker(entrant).start(step, entrant, number));
      for (Entrant entrant : entrants) {
        if (!worker(entrant).await(figure -> result.add(entrant, figure))) {
          result.fail(entrant);
        }
      }
    }

    void inTurn(Step step, int times) {
      for (int time = 0; time < times; time++) {
        List<Entrant> order = new ArrayList<>(remaining());
        Collections.rotate(order, time);
        order.forEach(entrant -> together(step, List.of(entrant)));
      }
    }

    private WorkerProcess worker(Entrant entrant) {
      return requireNonNull(seats.get(entrant));
    }
  }
}
