package dev.seawall;

import static dev.seawall.Confirmation.CONFIRMED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.seawall.Rows.Pause;
import dev.seawall.testkit.FaultProxy;
import dev.seawall.testkit.Hold;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Races inside the local tier, forced by a key or a clock that stops a thread. */
class LocalTierRaceTest extends RedisScene {
  private static final Map<String, Runnable> ON_HASH = new ConcurrentHashMap<>();

  record Trap(String test) {
    @Override
    public int hashCode() {
      ON_HASH.getOrDefault(test, () -> {}).run();
      return test.hashCode();
    }
  }

  private final Trap key = new Trap(fleet.namespace);

  private Cache<Trap, String> trapped(Seawall node, PausingCodec codec) {
    return node.cache("traps", Trap.class, String.class)
        .codec(codec)
        .hotKeys(0)
        .build(trap -> rows.find(1L));
  }

  private static boolean isOtherLoop(Thread loop) {
    Thread current = Thread.currentThread();
    return current.getName().startsWith("seawall-redis") && !current.equals(loop);
  }

  private static void stopAt(Pause pause) {
    try {
      pause.stopHere();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Dropping a key takes several map operations. The install is tried just before each. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4})
  void anInstallCannotSlipBetweenTheStepsOfADrop(int step) throws Exception {
    PausingCodec codec = new PausingCodec();
    Cache<Trap, String> a = trapped(node(), codec);
    Cache<Trap, String> b = trapped(node(), new PausingCodec());
    // A fill is installed on its node's event loop, which also applies changes.
    AtomicReference<Thread> writersLoop = new AtomicReference<>();
    ON_HASH.put(key.test(), () -> writersLoop.set(Thread.currentThread()));
    rows.put(1, "v1");
    b.get(key);
    Thread loop = writersLoop.get();
    Pause decode = fleet.own(codec.pauseNextDecode());
    Thread reader = new Thread(() -> a.get(key));
    reader.start();
    decode.awaitReached();
    Pause drop = fleet.own(new Pause());
    AtomicInteger steps = new AtomicInteger();
    ON_HASH.put(
        key.test(),
        () -> {
          if (isOtherLoop(loop) && steps.incrementAndGet() == step) {
            stopAt(drop);
          }
        });
    rows.put(1, "v2");
    Future<Confirmation> write = fleet.start(() -> b.invalidate(key));
    drop.awaitReached();

    decode.resume();
    soon().until(() -> !reader.isAlive() || reader.getState() == Thread.State.BLOCKED);
    drop.resume();
    assertThat(result(write)).isEqualTo(CONFIRMED);
    reader.join();

    assertThat(a.get(key)).isEqualTo("v2");
  }

  /** A reader that took the value before the time would have the renewed lease vouch for it. */
  @Test
  void aReaderNotesTheTimeForItsReadLeaseBeforeItLooksUp() throws Exception {
    AtomicReference<Thread> reader = new AtomicReference<>();
    Pause atTheClock = fleet.own(new Pause());
    LongSupplier clock =
        () -> {
          if (reader.compareAndSet(Thread.currentThread(), null)) {
            stopAt(atTheClock);
          }
          return System.nanoTime();
        };
    FaultProxy proxy = proxy();
    Seawall nodeA = node(proxy.uri(), node -> SHORT_LEASE.apply(node).clock(clock));
    Cache<Long, String> a = cache(nodeA);
    Cache<Long, String> b = cache(node(SHORT_LEASE));
    cached(1, "v1", a);
    Hold outage = deafen(proxy);
    assertThat(b.update(1L, () -> rows.put(1, "v2"))).isEqualTo(CONFIRMED);

    Future<String> read =
        fleet.start(
            () -> {
              reader.set(Thread.currentThread());
              return a.get(1L);
            });
    atTheClock.awaitReached();
    outage.release();
    Fleet.ready(nodeA);
    atTheClock.resume();

    assertThat(result(read)).isEqualTo("v2");
  }
}
