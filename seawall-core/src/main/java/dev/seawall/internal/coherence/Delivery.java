package dev.seawall.internal.coherence;

import dev.seawall.internal.coherence.Wire.Summary;
import dev.seawall.internal.redis.Lane;
import dev.seawall.internal.redis.Request;
import dev.seawall.internal.redis.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Takes this node's changes to one partition, and keeps those that do not get there. */
final class Delivery {
  private static final int REDELIVERY_BATCH = 500;

  final Lane<Posting> lane;
  final Backlog backlog;

  private final Partition partition;
  private int calls;
  private boolean redelivering;

  Delivery(Partition partition, Executor loop, Backlog backlog) {
    this.partition = partition;
    this.backlog = backlog;
    lane = new Lane<>(loop, partition.route, posting -> 2 * posting.target.length, this::post);
  }

  private CompletableFuture<?> post(List<Posting> postings) {
    calls++;
    return write(postings)
        .whenComplete(
            (reply, failure) -> {
              calls--;
              if (failure == null) {
                landed(postings, reply);
                return;
              }
              partition.node.notTaken(postings.size());
              for (Posting posting : postings) {
                backlog.add(posting.change);
                partition.node.tiers.applyOwn(partition.index, posting.change);
                posting.tally.markMissing();
                posting.tally.count(false);
              }
            });
  }

  private CompletableFuture<List<byte[]>> write(List<Posting> postings) {
    return partition.run(
        Script.WRITE, keys -> addEntries(postings, keys), args -> addChanges(postings, args));
  }

  private void addEntries(List<Posting> postings, Request keys) {
    for (Posting posting : postings) {
      if (posting.change.key() != null) {
        keys.add(partition.route.names().entryPrefix(), posting.target);
      }
    }
  }

  private void addChanges(List<Posting> postings, Request args) {
    boolean awaitsNodes = false;
    for (Posting posting : postings) {
      awaitsNodes |= posting.tally.awaitsNodes;
    }
    args.add(Wire.targets(postings))
        .add(postings.size())
        .add(Wire.id(awaitsNodes ? partition.node.id : partition.node.id - 1));
    for (Posting posting : postings) {
      Change change = posting.change;
      if (!change.isPlain()) {
        args.add(posting.target)
            .add(Wire.id(change.mark()))
            .add(change.holdMillis())
            .add(change.lingerMillis());
      }
    }
  }

  private void landed(List<Posting> postings, List<byte[]> reply) {
    Summary state = Summary.parse(reply.get(0));
    byte[] found = reply.get(2);
    int mark = 0;
    List<Posting> waiting = new ArrayList<>();
    for (Posting posting : postings) {
      // Not left to the log, so that a writer never waits for a message to see its own write.
      partition.node.tiers.applyOwn(partition.index, posting.change);
      if (!posting.change.isPlain() && found[mark++] != '1' && posting.change.mark() != 0) {
        posting.tally.markMissing();
      }
      if (state.open() && posting.tally.awaitsNodes) {
        waiting.add(posting);
      } else {
        posting.tally.count(state.open());
      }
    }
    partition.log.appliedOwn(state.head());
    if (!waiting.isEmpty()) {
      partition.acks.await(
          state.head(),
          reply.get(1),
          confirmed -> waiting.forEach(posting -> posting.tally.count(confirmed)));
    }
  }

  /** Sends the backlog, a batch at a time, and has the partition sync once it is empty. */
  // A failure leaves the backlog as it is, for the partition's next attempt.
  @SuppressWarnings("FutureReturnValueIgnored")
  void redeliver() {
    if (redelivering) {
      return;
    }
    redelivering = true;
    List<Backlog.Item> items = backlog.oldest(REDELIVERY_BATCH);
    Posting.Tally unheard = new Posting.Tally(items.size(), false);
    write(items.stream().map(item -> new Posting(item.change, unheard)).toList())
        .whenComplete(
            (reply, failure) -> {
              redelivering = false;
              if (failure == null) {
                items.forEach(backlog::delivered);
                if (backlog.size() == 0) {
                  partition.node.tiers.marksInDoubt();
                }
                partition.sync();
              }
            });
  }

  /** Whether Redis has every change that this node has sent. */
  boolean isDelivered() {
    return calls == 0 && backlog.size() == 0 && backlog.wantedReset() == 0;
  }
}
