package dev.seawall.internal.transaction;

import dev.seawall.internal.write.Mark;
import dev.seawall.spi.Invalidation;
import java.util.List;

/** A write that began outside any transaction, and may run one of its own. */
interface RunningWrite {
  /** Whether the calling thread began it. */
  boolean isCallers();

  List<Invalidation> invalidations();

  Mark mark();
}
