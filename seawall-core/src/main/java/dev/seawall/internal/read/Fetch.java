package dev.seawall.internal.read;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.seawall.internal.coherence.Step;
import dev.seawall.internal.local.Entry;
import dev.seawall.internal.local.Key;
import dev.seawall.internal.local.Outcome;
import dev.seawall.internal.local.Tenure;
import dev.seawall.internal.read.Lifetimes.Lifetime;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A flight that goes through Redis. It ends with the value that is there, or takes the load lease,
 * loads and fills, or waits for whoever has that lease. One without a want is a refresh.
 */
final class Fetch<K, V> extends Load<K, V> {
  private static final long POLL = MILLISECONDS.toNanos(100);

  private enum Turn {
    ASKING,
    /** A wake-up overtook the reply that will say to wait for one. */
    WOKEN,
    WAITING
  }

  private final Fetcher<K, V> fetcher;
  private final Parts<K, V> parts;
  private final AtomicReference<Turn> turn = new AtomicReference<>(Turn.ASKING);
  private final AtomicReference<byte @Nullable []> token = new AtomicReference<>();

  /** When the lease was last granted or renewed, or somebody else's was last seen. */
  private volatile long lastContact;

  private volatile boolean leasedElsewhere;
  private volatile @Nullable Entry<V> result;

  /** What to ask Redis next. */
  Step question;

  Fetch(
      Fetcher<K, V> fetcher,
      Call<K, V> call,
      @Nullable Want<K, V> want,
      Key<K> key,
      Tenure tenure,
      long now) {
    super(call, want, key, tenure, now);
    this.fetcher = fetcher;
    parts = fetcher.parts;
    question = Step.get(key.bytes());
  }

  boolean isRefresh() {
    return want == null;
  }

  /** Returns null, and does nothing, if the entry is corrupt or has expired. */
  @Nullable Entry<V> found(Step reply, long now) {
    Values.Stored<V> stored = parts.values().parse(reply.entry());
    if (stored == null || now - reply.expiresAt() >= 0) {
      return null;
    }
    Entry<V> entry = entry(stored.master(), reply, stored.leadMillis(), reply.entry().length);
    finish(entry);
    return entry;
  }

  private Entry<V> entry(@Nullable V master, Step step, int leadMillis, int bytes) {
    long refreshAt = step.expiresAt() - MILLISECONDS.toNanos(leadMillis);
    return new Entry<>(
        master, tenure, step.version(), step.expiresAt(), refreshAt, bytes + key.bytes().length);
  }

  private void finish(Entry<V> entry) {
    result = entry;
    settle(new Outcome.Found<>(entry.value()));
  }

  void granted(byte[] granted, long now) {
    lastContact = now;
    leasedElsewhere = false;
    token.set(granted);
    if (isSettled()) {
      release();
    }
  }

  void awaitLease(long now) {
    lastContact = now;
    leasedElsewhere = true;
    if (turn.getAndSet(Turn.WAITING) == Turn.WOKEN) {
      wake();
    }
  }

  @Override
  public void wake() {
    if (turn.getAndUpdate(was -> was == Turn.WAITING ? Turn.ASKING : Turn.WOKEN) == Turn.WAITING) {
      call.execute(this::askAgain);
    }
  }

  private void askAgain() {
    if (!parts.local().isAttached(this)) {
      settle(new Outcome.Retry<>());
    } else if (!isAbandoned()) {
      question = question.again();
      fetcher.ask(call, List.of(this));
    }
  }

  @Override
  public boolean isUnderWay() {
    return leasedElsewhere || super.isUnderWay();
  }

  @Override
  public void tick(long now) {
    byte[] held = token.get();
    if (held != null && now - lastContact >= parts.engine().leaseNanos / 4) {
      lastContact = now;
      send(Step.renew(key.bytes(), held));
    } else if (turn.get() == Turn.WAITING && now - lastContact >= POLL) {
      wake();
    }
  }

  @Override
  void loaded(@Nullable V value, long startedAt, long now) {
    Values.Prepared<V> prepared = parts.values().prepare(value);
    if (prepared == null) {
      settle(new Outcome.Unshared<>(value));
      return;
    }
    V master = prepared.master();
    byte[] encoded = prepared.encoded();
    Lifetime life = parts.lifetimes().of(value, now - startedAt, now);
    byte[] held = encoded == null || life.ttl() == 0 ? null : token.getAndSet(null);
    if (encoded == null || held == null) {
      settle(new Outcome.Found<>(master));
      return;
    }
    byte[] body = Values.body(encoded, value != null, life.lead());
    Step fill = Step.fill(key.bytes(), held, life.ttl(), body);
    parts.shared().send(List.of(fill), () -> filled(fill, master, life.lead(), body.length));
  }

  /**
   * A refused fill still answers those who wait: they all began before the change was confirmed.
   */
  private void filled(Step fill, @Nullable V master, int leadMillis, int bytes) {
    if (fill.status() != Step.Status.DONE) {
      settle(new Outcome.Found<>(master));
      return;
    }
    if (isRefresh()) {
      fetcher.counters.refreshes.increment();
    }
    finish(entry(master, fill, leadMillis, bytes));
  }

  @Override
  protected void leave() {
    release();
    parts.local().land(this, isRefresh(), result);
  }

  private void release() {
    byte[] held = token.getAndSet(null);
    if (held != null) {
      send(Step.release(key.bytes(), held));
    }
  }

  private void send(Step step) {
    parts.shared().send(List.of(step), () -> {});
  }
}
