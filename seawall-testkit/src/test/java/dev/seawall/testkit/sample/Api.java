package dev.seawall.testkit.sample;

import dev.seawall.testkit.sample.internal.Engine;
import java.util.List;
import java.util.concurrent.Executor;

/** Clean itself. Each nested class breaks a rule. */
public final class Api {
  public interface Leaking {
    List<Engine> engines();
  }

  public static final class Reaching {
    final Engine engine = new Engine();
  }

  public static final class Pooling {
    static final Executor SHARED = Runnable::run;
  }
}
