package dev.seawall.internal.coherence;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.seawall.internal.local.Tenure;
import dev.seawall.internal.redis.Lane;
import dev.seawall.internal.redis.Names;
import dev.seawall.internal.redis.Script;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One cache's entries in one partition: turns steps into calls of {@code entries.lua}. */
final class Shard {
  /** The steps that one caller waits for, which may go to several shards. */
  static final class Round {
    private final Runnable done;
    private int open;

    Round(int steps, Runnable done) {
      this.done = done;
      open = steps;
    }

    private void count() {
      if (--open == 0) {
        done.run();
      }
    }
  }

  record Errand(Step step, Round round) {}

  final Partition partition;
  final Lane<Errand> lane;

  /** Replaced on the loop, and read by any thread. */
  volatile Tenure tenure;

  private final CacheTerms terms;
  private final byte[] prefix;
  private final byte[] cache;
  private final byte[] schema;
  private final byte[] lag;
  private final byte[] loadLease;

  /**
   * A running mean of the values read and filled, which keeps a reply of large ones within the
   * deadline.
   */
  private int valueBytes = 16 << 10;

  Shard(CacheTerms terms, Partition partition) {
    this.terms = terms;
    this.partition = partition;
    tenure = new Tenure(partition.lease);
    lane = new Lane<>(partition.node.client, this::bytes, this::send);
    prefix = partition.route.names().entry(Wire.target(terms.name(), new byte[0]));
    cache = terms.name().getBytes(UTF_8);
    schema = Wire.id(terms.schema());
    lag = Wire.number(terms.replicaLagMillis());
    loadLease = Wire.number(partition.node.leaseMillis * 3 / 2);
  }

  private int bytes(Errand errand) {
    Step step = errand.step();
    return step.key.length + (isRead(step) ? valueBytes : step.body.length);
  }

  private static boolean isRead(Step step) {
    return step.token.length == 0;
  }

  private CompletableFuture<?> send(List<Errand> errands) {
    List<Step> steps = new ArrayList<>(errands.size());
    for (Errand errand : errands) {
      Step step = errand.step();
      if (isOutdated(step)) {
        step.status = Step.Status.OUTDATED;
      } else if (!isRead(step) || !partition.delivery.backlog.covers(terms.name(), step.key)) {
        steps.add(step);
      }
    }
    CompletableFuture<?> call =
        steps.isEmpty() ? CompletableFuture.completedFuture(null) : call(steps);
    // A step that gets no reply keeps its first status, which is FAILED.
    return call.whenComplete((done, failure) -> errands.forEach(errand -> errand.round().count()));
  }

  /** A change logged after the lease was granted has deleted it; all before must be known here. */
  private boolean isOutdated(Step step) {
    return step.snapshot != null
        && (step.latelyMarked
            || partition.log.position() < step.head
            || !partition.node.tiers.recent.vouchesFor(terms, step.key, step.snapshot));
  }

  private CompletableFuture<?> call(List<Step> steps) {
    long term = partition.term();
    byte[] letters = new byte[steps.size()];
    List<byte[]> keys = new ArrayList<>(steps.size() + 1);
    keys.add(partition.route.names().state());
    List<byte[]> args = new ArrayList<>();
    args.add(cache);
    args.add(schema);
    args.add(Wire.id(term));
    args.add(Wire.number(partition.seen()));
    args.add(Wire.nonce());
    args.add(loadLease);
    args.add(lag);
    args.add(partition.route.names().channel());
    args.add(letters);
    for (int i = 0; i < letters.length; i++) {
      Step step = steps.get(i);
      letters[i] = step.kind.letter;
      keys.add(Names.concat(prefix, step.key));
      switch (step.kind) {
        case GET, PEEK -> {}
        case SUPERSEDE -> args.add(Arrays.copyOfRange(Wire.id(step.number), 2, 8));
        case TOUCH -> args.add(Wire.number(step.number));
        case FILL -> args.addAll(List.of(step.token, Wire.number(step.number), step.body));
        case RENEW, RELEASE -> args.add(step.token);
      }
    }
    long sentAt = System.nanoTime();
    CompletableFuture<List<byte[]>> call = partition.route.run(Script.ENTRIES, keys, args);
    boolean sent = !call.isDone();
    return call.whenComplete(
            (reply, failure) -> {
              if (failure != null && sent && steps.stream().filter(Shard::isRead).count() > 1) {
                // Its reply may have been too large to come in time, and so would the next one be.
                valueBytes = Math.max(valueBytes, Lane.MAX_BYTES);
              }
            })
        .thenAccept(reply -> replied(steps, reply, term, sentAt));
  }

  private void sawValue(int bytes) {
    valueBytes += (bytes - valueBytes) / 8;
  }

  private void replied(List<Step> steps, List<byte[]> reply, long term, long sentAt) {
    if (reply.isEmpty()) {
      partition.sync();
      return;
    }
    ByteBuffer header = ByteBuffer.wrap(reply.get(0));
    long now = header.getLong();
    long head = header.getLong();
    partition.saw(term, head);
    byte[] token = new byte[header.remaining()];
    header.get(token);
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      byte[] result = reply.get(i + 1);
      step.status =
          switch (result[0]) {
            case 'V' -> {
              step.entry = result;
              long expiry = ByteBuffer.wrap(result).getLong(Step.BODY - 8) & 0xFFFF_FFFF_FFFFL;
              step.expires(expiry, now, sentAt);
              sawValue(result.length);
              yield Step.Status.VALUE;
            }
            case 'G', 'H' -> {
              step.latelyMarked = result[0] == 'H';
              step.token = token;
              step.head = head;
              yield Step.Status.GRANTED;
            }
            case 'Y' -> {
              if (step.kind == Step.Kind.FILL) {
                sawValue(step.body.length);
              }
              step.expires(now + step.number, now, sentAt);
              yield Step.Status.DONE;
            }
            case 'O' -> {
              partition.node.outOfMemory();
              yield Step.Status.BARRED;
            }
            case '-' -> Step.Status.MISSING;
            case 'B' -> Step.Status.BUSY;
            case 'M' -> Step.Status.BARRED;
            default -> Step.Status.LOST;
          };
    }
  }
}
