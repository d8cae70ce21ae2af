package dev.seawall.internal.coherence;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The pending queue: changes that Redis has not taken, one for each target. When it overflows it
 * forgets them all and asks for a new term and epoch, which voids every entry instead.
 */
final class Backlog {
  static final int MAX_KEYS = 100_000;
  private static final int MAX_BYTES = 32 << 20;

  /** Compared by identity: a delivery must not dequeue a later change of the same key. */
  static final class Item {
    final Change change;
    private final ByteBuffer target;

    private Item(Change change, ByteBuffer target) {
      this.change = change;
      this.target = target;
    }
  }

  private final Map<ByteBuffer, Item> items = new LinkedHashMap<>();
  private final int shares;
  private long bytes;
  private volatile int size;

  /** Counts the reasons for a new epoch, so that one which arises during a call is not lost. */
  private long resetsWanted;

  private long resetsDone;

  /** The node's bound is split into {@code shares}, one for each partition. */
  Backlog(int shares) {
    this.shares = shares;
  }

  /** Of a mark only the invalidation is kept: its writer renews it, or else it expires. */
  void add(Change change) {
    if (wantedReset() != 0) {
      requestReset();
      return;
    }
    ByteBuffer target = ByteBuffer.wrap(change.target());
    Item old = items.get(target);
    long linger = Math.max(change.lingerMillis(), old == null ? 0 : old.change.lingerMillis());
    items.put(target, new Item(new Change(change.cache(), change.key(), 0, 0, linger), target));
    bytes += old == null ? target.capacity() : 0;
    if (items.size() > MAX_KEYS / shares || bytes > MAX_BYTES / shares) {
      requestReset();
    }
    size = items.size();
  }

  void requestReset() {
    resetsWanted++;
    items.clear();
    bytes = 0;
    size = 0;
  }

  /** 0 if no reset is needed; else what to give {@link #resetDone} once Redis has made it. */
  long wantedReset() {
    return resetsWanted > resetsDone ? resetsWanted : 0;
  }

  void resetDone(long wanted) {
    resetsDone = Math.max(resetsDone, wanted);
  }

  /** Whether Redis may still hold a value for this key that this node knows to be old. */
  boolean covers(String cache, byte[] key) {
    return wantedReset() != 0
        || (!items.isEmpty()
            && (items.containsKey(ByteBuffer.wrap(Wire.target(cache, key)))
                || items.containsKey(ByteBuffer.wrap(Wire.target(cache, null)))));
  }

  List<Item> oldest(int count) {
    return items.values().stream().limit(count).toList();
  }

  void delivered(Item item) {
    if (items.remove(item.target, item)) {
      bytes -= item.target.capacity();
      size = items.size();
    }
  }

  /** Safe for any thread. */
  int size() {
    return size;
  }
}
