package dev.seawall.testkit;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Some or all of a {@link FaultProxy}'s connections, and the faults that can be put on them. A
 * fault lasts until {@link FaultProxy#heal}. Texts are matched case-sensitively, within one packet.
 */
public sealed class Connections permits FaultProxy {
  final List<Link> links;
  final List<Link.Fault> faults;
  final List<Hold> holds;
  final int targetPort;
  private final Predicate<Link> chosen;

  Connections(int targetPort) {
    this.links = new CopyOnWriteArrayList<>();
    this.faults = new CopyOnWriteArrayList<>();
    this.holds = new CopyOnWriteArrayList<>();
    this.targetPort = targetPort;
    this.chosen = link -> true;
  }

  private Connections(Connections parent, Predicate<Link> narrower) {
    this.links = parent.links;
    this.faults = parent.faults;
    this.holds = parent.holds;
    this.targetPort = parent.targetPort;
    this.chosen = parent.chosen.and(narrower);
  }

  /**
   * Narrows to the connections on which the client has sent {@code marker}, or goes on to send it.
   * Of what was sent before this call, the first 256 KiB of each connection are searched.
   */
  public Connections thatSent(String marker) {
    return new Connections(this, link -> link.hasSent(marker));
  }

  /** Returns how many are open. */
  public int count() {
    return (int) open().count();
  }

  /** Closes the open ones. New ones work. */
  public void cut() {
    open().forEach(Link::cut);
  }

  /** Closes each new one as soon as it sends anything. The open ones go on working. */
  public void refuse() {
    Set<Link> spared = Set.copyOf(links);
    add(
        (link, chunk) -> {
          if (!spared.contains(link)) {
            link.cut();
          }
        });
  }

  /** Drops all traffic on the open ones, without closing them. New ones work. */
  public void swallow() {
    open().forEach(Link::silence);
  }

  /** Drops all traffic, on open and on new ones, without closing them. */
  public void blackHole() {
    add((link, chunk) -> link.silence());
  }

  /** Adds latency on the way to the server. */
  public void delayRequests(Duration delay) {
    delay(Chunk.Direction.REQUEST, delay);
  }

  /** Adds latency on the way to the client. */
  public void delayReplies(Duration delay) {
    delay(Chunk.Direction.REPLY, delay);
  }

  /**
   * Keeps back each request that contains {@code text}, and all behind it on its connection. They
   * are delivered on release, even if the client has left.
   */
  public Hold holdRequestsFrom(String text) {
    return hold((link, chunk) -> chunk.isRequestWith(text));
  }

  /** Keeps back all that the server sends, pushed messages included. */
  public Hold holdReplies() {
    return hold((link, chunk) -> chunk.direction == Chunk.Direction.REPLY);
  }

  /**
   * Lets a request that contains {@code text} through, and keeps back all that the server sends on
   * that connection afterwards. The first of it may be the reply to an earlier request.
   */
  public Hold holdRepliesAfter(String text) {
    Set<Link> asked = ConcurrentHashMap.newKeySet();
    return hold(
        (link, chunk) -> {
          if (chunk.isRequestWith(text)) {
            asked.add(link);
          }
          return chunk.direction == Chunk.Direction.REPLY && asked.contains(link);
        });
  }

  /**
   * Keeps the next request that contains {@code text} from the server. Its connection goes silent,
   * as after {@link #swallow}, since the client would take the next reply for this request's.
   */
  public CapturedRequest capture(String text) {
    return record(text, Link::silence);
  }

  /** Forwards the next request that contains {@code text} as usual, and keeps a copy of it. */
  public CapturedRequest copy(String text) {
    return record(text, link -> {});
  }

  private CapturedRequest record(String text, Consumer<Link> then) {
    CapturedRequest request = new CapturedRequest(targetPort);
    AtomicBoolean taken = new AtomicBoolean();
    add(
        (link, chunk) -> {
          if (chunk.isRequestWith(text) && taken.compareAndSet(false, true)) {
            then.accept(link);
            request.set(chunk.bytes);
          }
        });
    return request;
  }

  private void delay(Chunk.Direction direction, Duration delay) {
    add((link, chunk) -> chunk.dueNanos += chunk.direction == direction ? delay.toNanos() : 0);
  }

  private Hold hold(BiPredicate<Link, Chunk> applies) {
    Hold hold = new Hold();
    holds.add(hold);
    add(
        (link, chunk) -> {
          if (applies.test(link, chunk)) {
            chunk.holds.add(hold);
          }
        });
    return hold;
  }

  private void add(Link.Fault fault) {
    faults.add(
        (link, chunk) -> {
          if (chosen.test(link)) {
            fault.apply(link, chunk);
          }
        });
  }

  private Stream<Link> open() {
    return links.stream().filter(link -> !link.isCut()).filter(chosen);
  }
}
