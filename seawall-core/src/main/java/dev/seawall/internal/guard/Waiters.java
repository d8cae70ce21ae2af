package dev.seawall.internal.guard;

import dev.seawall.Priority;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** The waiting tickets, by urgency and by deadline. Guarded by the gate's lock. */
final class Waiters {
  private final NavigableSet<Ticket> byUrgency =
      new TreeSet<>(
          Comparator.<Ticket, Boolean>comparing(ticket -> ticket.holdsConnection)
              .thenComparing(ticket -> ticket.priority)
              .reversed()
              .thenComparingLong(ticket -> ticket.number));

  /** All wait equally long, so the order of arrival is the order of deadlines. */
  private final Set<Ticket> byArrival = new LinkedHashSet<>();

  int size() {
    return byArrival.size();
  }

  boolean isEmpty() {
    return byArrival.isEmpty();
  }

  void add(Ticket ticket) {
    byArrival.add(ticket);
    byUrgency.add(ticket);
  }

  /** Returns whether it was waiting. */
  boolean remove(Ticket ticket) {
    return byArrival.remove(ticket) && byUrgency.remove(ticket);
  }

  void raise(Ticket ticket, Priority priority) {
    if (priority.compareTo(ticket.priority) > 0 && byUrgency.remove(ticket)) {
      ticket.priority = priority;
      byUrgency.add(ticket);
    }
  }

  /** The oldest of the highest priority. */
  Ticket mostUrgent() {
    return byUrgency.first();
  }

  /** The newest of the lowest priority. */
  Ticket leastUrgent() {
    return byUrgency.last();
  }

  Ticket oldest() {
    return byArrival.iterator().next();
  }
}
