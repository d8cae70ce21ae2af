package dev.seawall.internal.transaction;

import dev.seawall.spi.Transaction;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the calling thread's transaction through the sources that integrations have added. */
public final class Transactions {
  private final List<Supplier<@Nullable Transaction>> sources = new CopyOnWriteArrayList<>();

  private final Set<RunningWrite> running = ConcurrentHashMap.newKeySet();

  public Transaction begin(boolean readOnly, OptionalLong beganAt) {
    return new OpenTransaction(this, OpenTransaction.Stage.OPEN, readOnly, beganAt);
  }

  public Transaction connectionHolder(boolean autoCommit) {
    OptionalLong from = autoCommit ? OptionalLong.of(System.nanoTime()) : OptionalLong.empty();
    return new OpenTransaction(this, OpenTransaction.Stage.CONNECTION_ONLY, autoCommit, from);
  }

  void started(RunningWrite write) {
    if (!sources.isEmpty()) {
      running.add(write);
    }
  }

  void finished(RunningWrite write) {
    running.remove(write);
  }

  List<RunningWrite> writesAroundCaller() {
    return running.stream().filter(RunningWrite::isCallers).toList();
  }

  public void add(Supplier<@Nullable Transaction> source) {
    sources.add(source);
  }

  @Nullable OpenTransaction current() {
    for (int i = 0; i < sources.size(); i++) {
      if (sources.get(i).get() instanceof OpenTransaction open && !open.hasEnded()) {
        return open;
      }
    }
    return null;
  }
}
