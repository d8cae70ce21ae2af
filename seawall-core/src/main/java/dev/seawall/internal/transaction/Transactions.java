package dev.seawall.internal.transaction;

import dev.seawall.spi.Transaction;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds the calling thread's transaction through the sources that integrations have added. */
public final class Transactions {
  private final List<Supplier<@Nullable Transaction>> sources = new CopyOnWriteArrayList<>();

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
