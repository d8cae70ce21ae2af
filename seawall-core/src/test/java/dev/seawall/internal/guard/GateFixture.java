package dev.seawall.internal.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.OverloadedException;
import dev.seawall.Priority;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A gate on fake time, and the words in which its tests speak. */
abstract class GateFixture {
  static final double NO_RATE = Double.POSITIVE_INFINITY;
  static final Duration SECOND = Duration.ofSeconds(1);

  final FakeTime time = new FakeTime();
  int members = 1;
  Gate gate;

  void start(int loads) {
    start(loads, NO_RATE, SECOND, 10_000);
  }

  void start(int loads, double rate, Duration maxWait, int maxWaiting) {
    start(new Limits(loads, rate, false, maxWait, maxWaiting, Duration.ofSeconds(30)));
  }

  void start(Limits limits) {
    gate = new Gate(limits, time::nanoTime, () -> members, time);
  }

  Permit take() {
    return admitted(gate.request(Priority.NORMAL));
  }

  /** Takes permits for as long as they are granted at once. */
  List<Permit> takeAll(Priority priority) {
    List<Permit> permits = new ArrayList<>();
    Ticket ticket = gate.request(priority);
    while (isAdmitted(ticket)) {
      permits.add(admitted(ticket));
      ticket = gate.request(priority);
    }
    ticket.cancel();
    return permits;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // What the callback does is asserted instead.
  static void whenAdmitted(Ticket ticket, Consumer<Permit> load) {
    ticket.permit().thenAccept(load);
  }

  static boolean isAdmitted(Ticket ticket) {
    return ticket.permit().isDone() && !ticket.permit().isCompletedExceptionally();
  }

  static Permit admitted(Ticket ticket) {
    assertThat(ticket.permit()).isCompleted();
    return ticket.permit().join();
  }

  static String refusal(Ticket ticket) {
    assertThat(ticket.permit()).isCompletedExceptionally();
    Throwable failure = ticket.permit().handle((permit, thrown) -> thrown).join();
    assertThat(failure).isInstanceOf(OverloadedException.class);
    return failure.getMessage();
  }
}
